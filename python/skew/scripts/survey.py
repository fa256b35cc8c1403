"""What the operators of a call tell about its stability, for a call that has no trace to audit."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch

from .. import compat
from ..observe import Json
from .reachable import is_plain
from .variants import given_to, is_inexact, tensors_in

# Any other operator of a backward pass may hide a kink.
_SMOOTH_BACKWARD = re.compile(
    "gelu|silu|tanh|(?<!hard)sigmoid|softmax|_norm|convolution|embedding_dense|nll_loss|mse_loss"
    "|attention|slice|select|avg_pool"
)
# Past these, values go where no operator shows what becomes of them.
_WAYS_OUT = ("numpy", "tolist", "data_ptr", "__dlpack__")


def is_whole(tensor: torch.Tensor, terms: int) -> bool:
    """Whether it holds whole numbers, so small that a sum of as many of them is exact."""
    if not is_plain(tensor) or not tensor.is_floating_point() or compat.is_zero_tensor(tensor):
        return False
    if tensor.numel() == 0:
        return True
    # The last element settles it for most tensors.
    return bool(tensor[(-1,) * tensor.dim()].frac() == 0) and bool(
        (tensor.frac() == 0).all()
        and float(tensor.abs().max()) * terms <= 2 / torch.finfo(tensor.dtype).eps
    )


def _jumps_with(name: str, given: Json) -> bool:
    """The table of traits goes by name, and these jump only with some arguments."""
    if name == compat.CAST:
        return not is_inexact(given.get("dtype") or given["self"].dtype)
    if name == "copy":
        return not is_inexact(given["self"].dtype)
    if name == "div":
        return given.get("rounding_mode") is not None
    if name == "pow":
        return isinstance(given["exponent"], torch.Tensor)
    return name != "linalg_vector_norm" or given.get("ord") == 0


class Survey:
    def __init__(self, discontinuous: set[str]) -> None:
        self._discontinuous = discontinuous
        self._jumps = self._kinks = False
        self.formats: set[torch.dtype] = set()  # To which something was rounded.

    def take_unknown(self, operands: list[torch.Tensor]) -> None:
        if any(is_inexact(x.dtype) for x in operands):
            self._kinks = True
            self._jumps |= not compat.is_in_backward()

    def take(self, name: str, op: Any, args: Any, kwargs: Any) -> None:
        if "backward" in name and not _SMOOTH_BACKWARD.search(name):
            self._kinks = True
        elif name in self._discontinuous and _jumps_with(name, given_to(op, args, kwargs)):
            operands = [] if self._jumps else tensors_in((args, kwargs))
            self.take_unknown([x for x in operands if not is_whole(x, 1)])

    @contextlib.contextmanager
    def watching_ways_out(self) -> Iterator[None]:
        def watched(way: Any) -> Any:
            def leave(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
                self.take_unknown([tensor])
                return way(tensor, *args, **kwargs)

            return leave

        ways = {name: watched(getattr(torch.Tensor, name)) for name in _WAYS_OUT}
        with mock.patch.multiple(torch.Tensor, **ways):
            yield

    def describe(self) -> Json:
        coarsest = max(self.formats, key=lambda x: torch.finfo(x).eps, default=torch.float64)
        return {"jumps": self._jumps, "kinks": self._kinks, "coarsest": str(coarsest)}
