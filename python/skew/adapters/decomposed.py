"""Compiles nothing, and runs Inductor's decompositions on real tensors."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import torch
import torch._dispatch.python
import torch._inductor.decomposition
import torch.utils._python_dispatch

from ..printed.case import gradients


class Decomposing(torch.utils._python_dispatch.TorchDispatchMode):
    def __init__(self, program: Any) -> None:
        super().__init__()
        self.program = program
        self.table: Any = torch._inductor.decomposition.select_decomp_table()

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        with torch._dispatch.python.enable_python_dispatcher(), self:
            yield

    def __call__(self, *arguments: Any) -> Any:
        with self.in_force():
            return self.program(*arguments)

    def gradients(self, outputs: Any, inputs: Any) -> Any:
        with self.in_force():
            return gradients(outputs, inputs)

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        whole = functools.partial(op, *args, **(kwargs or {}))
        # The compiler has replaced what writes by then, and keeps its own account of views.
        if op not in self.table or op._schema.is_mutable or op.is_view:
            return whole()
        with self.in_force():
            result = self.table[op](*args, **(kwargs or {}))
        return whole() if result is NotImplemented else result


def decomposed(program: Any, **_: Any) -> Any:
    return Decomposing(program)
