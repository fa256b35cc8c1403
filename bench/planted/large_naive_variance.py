"""The variance of 2^16 elements or more is the mean square less the squared mean."""

import importlib
from typing import Any

lowering: Any = importlib.import_module("torch._inductor.lowering")
by_welford = lowering.var_mean_welford_


def naively(x: Any, axis: Any, *, correction: Any, keepdim: bool, return_mean: bool) -> Any:
    if not lowering.V.graph.sizevars.statically_known_geq(x.get_numel(), 2**16):
        return by_welford(x, axis, correction=correction, keepdim=keepdim, return_mean=return_mean)
    mean = lowering.mean(x, axis, keepdim)
    count = x.get_numel() // mean.get_numel()
    spread = lowering.sub(lowering.mean(lowering.square(x), axis, keepdim), lowering.square(mean))
    factor = float(count / (count - (1 if correction is None else correction)))
    return (lowering.mul(spread, factor), mean)[: 2 if return_mean else 1]


lowering.var_mean_welford_ = naively
