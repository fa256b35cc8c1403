"""What a case's inputs, operators and backward pass need.

`data` is the twin of graph/run/data.cpp, and `gradients` that of graph/torch/autograd.cpp.
"""

from typing import Any

import torch


def data(
    fill: str, count: int, dtype: Any, seed: int = 0, lowest: float = 0, highest: float = 0
) -> Any:
    """Repeatable numbers, with the same bits on every machine and PyTorch version."""
    index = torch.arange(count * 2 if dtype.is_complex else count)

    def word(stream: int) -> Any:
        h = (index * 0x9E3779B1 + (seed * 0x85EBCA6B + stream * 0x27D4EB2F) % 2**32) % 2**32
        for _ in range(2):
            h = (h ^ h >> 16) * 0x45D9F3B % 2**32
        return h ^ h >> 16

    if fill in ("zeros", "ones", "arange"):
        x = index.double() if fill == "arange" else index.double().fill_(fill == "ones")
    elif fill in ("integers", "quarters"):
        steps = 1 if fill == "integers" else 4
        x = lowest + (word(0) % (int((highest - lowest) * steps) + 1)).double() / steps
    elif fill == "uniform":
        x = lowest + word(0).double() / 2**32 * (highest - lowest)
    else:
        total = sum((word(stream) >> 16) + word(stream) % 2**16 for stream in range(2))
        x = (total.double() / 2**16 - 2) * 1.7320508075688772
    if dtype.is_floating_point or dtype.is_complex:
        x = x if dtype.to_real() == torch.float64 else x.float().to(dtype.to_real())
        if fill == "special":
            for draw, value in enumerate(["0", "1", "-1", "inf", "-inf", "nan"]):
                x[word(2) % 48 == draw] = float(value)
        return torch.complex(x[0::2], x[1::2]) if dtype.is_complex else x
    return x > 0 if dtype == torch.bool else x.floor().long().to(dtype)


def weighted_roots(outputs: Any) -> Any:
    """Those that have a gradient, and fixed, uneven weights for them."""
    roots = [y for y in outputs if torch.is_tensor(y) and y.requires_grad]
    return roots, [((torch.arange(y.numel()) % 7 - 2.5) / 2).view(y.shape).to(y) for y in roots]


def gradients(outputs: Any, inputs: Any) -> Any:
    """Zeros where there is none."""
    roots, weights = weighted_roots(outputs)
    leaves = [x for x in inputs if x.requires_grad and x.is_leaf]
    some = roots and leaves and torch.autograd.grad(roots, leaves, weights, allow_unused=True)
    found = {id(x): g.to_dense() for x, g in zip(leaves, some, strict=False) if g is not None}
    return [found.get(id(x), torch.zeros_like(x)) for x in inputs]


@torch.compiler.allow_in_graph
def boundary() -> None:
    """Marks where one piece of the graph ends."""
