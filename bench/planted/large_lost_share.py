"""A reduction of 2^16 elements or more, on several threads, loses the first one's part."""

import importlib
import math
from typing import Any

cpp: Any = importlib.import_module("torch._inductor.codegen.cpp")
generate = cpp.CppKernel._gen_parallel_reduction_buffers


def generate_wrongly(kernel: Any, *arguments: Any, **named: Any) -> None:
    generate(kernel, *arguments, **named)
    if cpp.V.graph.sizevars.statically_known_geq(math.prod(kernel.ranges), 2**16):
        lines = kernel.parallel_reduction_suffix._lines
        lines[:] = [line.replace("int tid = 0", "int tid = 1") for line in lines]


cpp.CppKernel._gen_parallel_reduction_buffers = generate_wrongly
