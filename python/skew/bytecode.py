"""A program that exits with 71 if PyTorch has no bytecode, and importing it would leave none."""

import importlib.util
import os
import sys

spec = importlib.util.find_spec("torch")
if __name__ == "__main__" and spec and not os.path.exists(spec.cached or ""):
    is_writable = os.access(sys.pycache_prefix or spec.origin or "", os.W_OK)
    sys.exit(71 if sys.dont_write_bytecode or not is_writable else 0)
