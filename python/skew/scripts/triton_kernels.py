"""Traces the launch of a user's Triton kernel as `user_kernel`, once for each tensor it writes."""

import sys
from typing import Any

import torch

from ..compat import tree_leaves, tree_map
from .traced_numbers import plain
from .tracer import Tracer, untraced


def _has_changed(now: torch.Tensor, before: torch.Tensor) -> bool:
    return not torch.isclose(now, before, rtol=0, atol=0, equal_nan=True).all()


def _value_in(target: torch.Tensor) -> object:
    """What the kernel filled it with, if it did."""
    values = torch.unique(target)
    return values.item() if values.numel() == 1 and values.isfinite() else 1


def watch_launches(tracer: Tracer) -> None:
    """It patches Triton."""
    if not (jit := sys.modules.get("triton.runtime.jit")):
        return
    launch = jit.JITFunction.run

    def traced_launch(kernel: Any, *args: Any, **kwargs: Any) -> Any:
        tracer.note(f"the Triton kernel {kernel.fn.__name__}, which becomes a plain write")
        tracer.opaque = True
        args, kwargs = tree_map(plain, (args, kwargs))
        with untraced():
            leaves = tree_leaves((args, kwargs))
            tensors = {tracer.name_of(x): x for x in leaves if isinstance(x, torch.Tensor)}
            before = {name: x.clone() for name, x in tensors.items()}
            result = launch(kernel, *args, **kwargs)
            written = {name: x for name, x in tensors.items() if _has_changed(x, before[name])}
            for name, target in written.items():
                read = [
                    n for n, x in tensors.items() if n not in written and x.shape == target.shape
                ]
                source = read[0] if read else "None"
                tracer.emit(f"user_kernel({name}, {source}, {_value_in(target)!r})")
        return result

    jit.JITFunction.run = traced_launch
