"""A checkpoint's backward pass draws new random numbers."""

import importlib
from typing import Any

partitioners: Any = importlib.import_module("torch._functorch.partitioners")
partitioners.functionalize_rng_ops = lambda joint, forward, backward, *_: (forward, backward)
