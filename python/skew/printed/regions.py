"""What a case's regions need. graph/run/unroll.cpp is the twin of their eager side.

PyTorch's higher-order operators go through Dynamo even in eager mode, so the eager side is the
plain Python that their documentation gives.
"""

from typing import Any

import torch


def cond(condition: Any, then: Any, otherwise: Any) -> Any:
    if torch.compiler.is_compiling():
        return torch.cond(condition, then, otherwise, ())
    return then() if condition else otherwise()


def while_loop(goes_on: Any, turn: Any, *carried: Any) -> Any:
    """The first thing that it carries is the number of turns so far."""
    carried = (torch.zeros((), dtype=torch.int64, device=carried[0].device), *carried)
    if torch.compiler.is_compiling():
        return torch.while_loop(goes_on, turn, carried)[1:]
    carried = carried if goes_on(*carried) else tuple(x.clone() for x in carried)
    while goes_on(*carried):
        carried = turn(*carried)
    return carried[1:]


def scan(turn: Any, carried: Any, sequences: Any, reverse: bool) -> Any:
    """`turn` takes what is carried and a row of each sequence, and gives the same and more rows."""

    def combine(before: Any, rows: Any) -> Any:
        results = turn(*before, *rows)
        return list(results[: len(before)]), list(results[len(before) :])

    if torch.compiler.is_compiling():
        last, stacked = torch._higher_order_ops.scan(combine, carried, sequences, reverse=reverse)
        return *last, *stacked
    order, made = range(len(sequences[0])), {}
    for row in reversed(order) if reverse else order:
        carried, made[row] = combine(carried, [x[row] for x in sequences])
    return *carried, *map(torch.stack, zip(*map(made.get, order), strict=True))


def checkpoint(region: Any, *operands: Any) -> Any:
    return torch.utils.checkpoint.checkpoint(region, *operands, use_reentrant=False)


class CustomGradient(torch.autograd.Function):
    """`region` gives a value, and the slope that backward takes it to have."""

    @staticmethod
    def forward(ctx: Any, region: Any, x: Any) -> Any:
        value, slope = region(x)
        ctx.save_for_backward(slope)
        return value

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> Any:
        return None, gradient * ctx.saved_tensors[0]


def forward_mode(region: Any, primals: Any, tangents: Any) -> Any:
    results, slopes = torch.func.jvp(region, tuple(primals), tuple(tangents))[:2]
    return *results, *(torch.zeros_like(x) + y for x, y in zip(results, slopes, strict=True))


def split_dual(dual: Any) -> Any:
    primal, tangent = torch.autograd.forward_ad.unpack_dual(dual)
    return primal, torch.zeros_like(primal) + (0 if tangent is None else tangent)


def hooked(x: Any, factor: Any) -> Any:
    """A copy whose gradient a hook multiplies."""
    x = x.clone()
    if x.requires_grad:
        x.register_hook(lambda gradient: gradient * factor)
    return x
