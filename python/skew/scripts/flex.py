"""Traces PyTorch's `flex_attention` as the construct of that name."""

from collections.abc import Callable
from typing import Any

import torch

from .tracer import Tracer, untraced


def traced_attention(tracer: Tracer, plain: Callable[..., Any]) -> Callable[..., Any]:
    """Each function runs once, on the first score."""

    def attend(q: Any, k: Any, v: Any, score: Any, blocks: Any, scale: float, *more: Any) -> Any:
        tracer.note("a block mask, of which a case holds only the function")
        operands = ", ".join(tracer.name_of(x) for x in (q, k, v))
        with untraced():
            results = plain(q, k, v, score, blocks, scale, *more)
            kinds = (torch.float32, *[torch.int32] * 4)
            first = [q.new_zeros((1, 1, 1, 1), dtype=kind) for kind in kinds]
        names = tracer.emit(f"flex_attention({operands}, scale={float(scale)!r})", len(first))
        for tensor, name in zip(first, names, strict=True):
            tracer.name(tensor, name)
        tracer.emit(f"mask([{tracer.name_of(score(*first))}])")
        mask = blocks[-1]
        is_open = getattr(mask, "__name__", "") == "noop_mask"
        masks = "" if is_open else tracer.name_of(mask(*first[1:]))
        tracer.name(results[0], tracer.emit(f"end([{masks}])", 1)[0])
        return results

    return attend
