"""A loop of 2^16 steps or more ends 16 too early."""

import importlib
from typing import Any

cpp: Any = importlib.import_module("torch._inductor.codegen.cpp")
print_loop = cpp.LoopLevel.lines


def print_wrongly(loop: Any) -> Any:
    lines = print_loop(loop)
    if lines and loop.size.is_Integer and loop.size >= 2**16:
        lines[-1] = lines[-1].replace(f"({loop.size}L)", f"({loop.size - 16}L)")
    return lines


cpp.LoopLevel.lines = print_wrongly
