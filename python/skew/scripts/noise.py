"""Rounding-sized noise on each operator of a script's call, as it is dispatched."""

import contextlib
import functools
import random
from collections.abc import Callable
from typing import Any

import torch

from .. import compat, precision
from ..compat import tree_map_only
from ..observe import Json
from .reachable import is_plain
from .survey import Survey, is_whole
from .variants import Mode, draws_numbers, is_inexact, memory_of, tensors_in, written_by

aten = torch.ops.aten

# Larger tensors take their noise from a pool. Its length is a prime, so that no rows repeat.
_MOST_FRESH = 4096
_POOL_LENGTH = 262_147
# The last two arguments of each are its factors.
_PRODUCTS = (aten.mm.default, aten.addmm.default, aten.bmm.default, aten.baddbmm.default)
_HALVES = (torch.float16, torch.bfloat16)
_ADDITIONS = ("add", "sub", "rsub", "sum", "cumsum")
# The higher-order operators that only call the functions which they get.
_CONTROL_FLOW = ("cond", "while_loop", "while_loop_stack_output", "scan", "map_impl")


def _unit(dtype: torch.dtype) -> float:
    """The half types compute in float32 and round once, so they are off by one unit at most."""
    return (1 if dtype.itemsize == 2 else 4) * float(torch.finfo(dtype).eps)


def _adds_whole_numbers(name: str, op: Any, args: Any, kwargs: Any) -> bool:
    """Such that no sum on the way can round. What noise has moved is seldom whole."""
    if name not in _ADDITIONS or kwargs or "Scalar" in op.__name__:
        return False
    terms = [args[0]] if "sum" in name else args
    tensors = tensors_in(terms)
    numbers = [x for x in terms if not isinstance(x, torch.Tensor)]
    return (
        len({x.dtype for x in tensors}) == 1
        and all(is_whole(x, x.numel() if "sum" in name else 2) for x in tensors)
        and all(
            isinstance(x, (int, float)) and is_whole(tensors[0].new_tensor(x), 2) and x % 1 == 0
            for x in numbers
        )
    )


class Noise(Mode):
    """Most operators also run unchanged, which fixes their results' layout."""

    def __init__(self, request: Json) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._snaps = request["kind"] == "snap"
        # Triton's TF32 drops the last bits. Those errors add up, as random ones do not.
        self._truncates = request["seed"] % 4 == 2
        self._exact, self._cancel = set(request["exact"]), set(request["cancel"])
        self._uninitialised = set(request["uninitialised"])
        self._interpolate = set(request["interpolate"])
        self._products = {kind: set(request[kind]) for kind in ("matmul", "convolution")}
        self._generator = torch.Generator().manual_seed(request["seed"])
        self._offsets = random.Random(request["seed"])
        self._pools: dict[object, torch.Tensor] = {}
        self.survey = Survey(set(request["jump"]))

    def _uniform(self, like: torch.Tensor, middle: float, reach: float) -> torch.Tensor:
        """A number within `reach` of `middle` for each element."""

        def draw(*shape: int) -> torch.Tensor:
            draws = torch.empty(shape, dtype=torch.float64, device="cpu")
            return (draws.uniform_(generator=self._generator) - 0.5) * (2 * reach) + middle

        count = like.numel()
        if count <= _MOST_FRESH:
            return draw(*like.shape).to(like.device)
        dtype = torch.float64 if like.dtype in (torch.float64, torch.complex128) else torch.float32
        key = (middle, reach, dtype, like.device)
        if key not in self._pools:
            self._pools[key] = draw(_POOL_LENGTH).to(like.device, dtype).repeat(2)
        start = self._offsets.randrange(_POOL_LENGTH)
        draws = self._pools[key][start : start + _POOL_LENGTH]
        if count > _POOL_LENGTH:
            draws = draws.repeat(-(-count // _POOL_LENGTH))
        # In the tensor's own order, since an operator is slow on two different ones.
        return draws.as_strided(like.shape, torch.empty_like(like, device="meta").stride())

    def _scaled(self, value: torch.Tensor, unit: float) -> torch.Tensor:
        return (value * self._uniform(value, 1, unit)).to(value.dtype)

    def jittered(self, value: torch.Tensor) -> torch.Tensor:
        return self._scaled(value, _unit(value.dtype)) if is_inexact(value.dtype) else value.clone()

    def _coarse_format(self, name: str, value: torch.Tensor) -> torch.dtype | None:
        """A product may cut its operands to TF32 or bfloat16, if the script allows that."""
        kinds = [kind for kind, names in self._products.items() if name in names]
        allowed = precision.as_options(value.is_cuda) if kinds else {}
        levels = {allowed.get(f"precision.{kind}") for kind in kinds}
        if value.dtype == torch.float16 and allowed.get("precision.half_accumulation"):
            return torch.bfloat16
        if value.dtype not in (torch.float32, torch.complex64) or not any(levels):
            return None
        return torch.bfloat16 if "medium" in levels else torch.float16

    def _coarsened(self, name: str, value: torch.Tensor) -> torch.Tensor:
        if (coarse := self._coarse_format(name, value)) is None:
            return self.jittered(value)
        self.survey.formats.add(coarse)
        unit = torch.finfo(coarse).eps
        if self._truncates and value.dtype == torch.float32:
            mask = -round(unit / torch.finfo(torch.float32).eps)
            return (value.view(torch.int32) & mask).view(torch.float32)
        return self._scaled(value, unit)

    def _displaced(self, image: torch.Tensor) -> torch.Tensor:
        """Mixes in as much of each neighbour as the rounding of a position along the axis does."""
        unit = torch.finfo(torch.promote_types(image.dtype, torch.float32)).eps
        for dim in range(2, image.dim()):
            for side in (-1, 1):
                share = self._uniform(image, 0, unit * image.size(dim))
                image = (image + share * (image.roll(side, dim) - image)).to(image.dtype)
        return image

    def _disturbed(self, name: str, clean: torch.Tensor, twin: torch.Tensor) -> torch.Tensor:
        if not is_inexact(clean.dtype):
            return twin
        self.survey.formats.add(clean.dtype)
        value = self.jittered(twin)
        if name in self._cancel:
            value += self._uniform(value, 0, _unit(value.dtype))
        if self._snaps:
            scaled = clean * (3 if clean.dtype.itemsize == 2 else 33)
            coarse = scaled - (scaled - clean)
            drowned = clean.abs() < 8 * (value - clean).abs()
            value = coarse.where(coarse.isfinite(), clean).masked_fill(drowned, 0)
        if value.is_floating_point() and value.numel() and not value.abs().min() > 0:
            signless = (value == 0) | value.isnan()
            value = value.copysign(self._uniform(value, 0, 1)).where(signless, value)
        return value

    def _twins(self, name: str, op: Any, args: Any, kwargs: Any) -> list[torch.Tensor]:
        """What the operator writes and returns for disturbed operands."""
        disturb = functools.partial(self._coarsened, name)
        args, kwargs = tree_map_only(torch.Tensor, disturb, (args, kwargs))
        if name.removesuffix("_backward") in self._interpolate and args[0].is_floating_point():
            args = (self._displaced(args[0]), *args[1:])
        twins = written_by(op, args, kwargs)
        with contextlib.suppress(RuntimeError):
            twins += tensors_in(op(*args, **kwargs))
        return twins

    def _large_product(self, name: str, op: Any, args: Any, kwargs: Any) -> torch.Tensor:
        """It runs once. Noise on the smaller factor already reaches every term."""
        dtype, operands = args[-1].dtype, list(args)
        smaller = -1 if args[-1].numel() < args[-2].numel() else -2
        for factor in (-2, -1) if self._coarse_format(name, args[-1]) else (smaller,):
            operands[factor] = self._coarsened(name, operands[factor])
        if dtype in _HALVES and args[-1].is_cpu:
            # Most processors have no instructions for them.
            operands = [x.float() for x in operands]
        result = op(*operands, **kwargs).to(dtype)
        return self._disturbed(name, result, result).to(dtype).contiguous()

    def _inside(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        return run

    def _foreign(self, name: str, op: Any, args: Any, kwargs: Any) -> Any:
        """It runs once, since it may write to more than it declares."""
        if name in _CONTROL_FLOW and not isinstance(op, compat.OpOverload):
            return op(*[self._inside(x) if callable(x) else x for x in args], **kwargs)
        self.survey.take_unknown(tensors_in((args, kwargs)))
        written = written_by(op, args, kwargs)

        def rounds(x: torch.Tensor) -> bool:
            return is_plain(x) and is_inexact(x.dtype) and not is_whole(x, 1)

        def read(x: torch.Tensor) -> torch.Tensor:
            is_shared = any(x.untyped_storage() is y.untyped_storage() for y in written)
            return torch.empty_like(x).copy_(self.jittered(x)) if rounds(x) and not is_shared else x

        schema = compat.schema(op)
        if schema is not None and not any(part.alias_info for part in schema.returns):
            args, kwargs = tree_map_only(torch.Tensor, read, (args, kwargs))
        taken = {x.untyped_storage().data_ptr() for x in tensors_in((args, kwargs)) if is_plain(x)}
        result = op(*args, **kwargs)
        made = [x for x in tensors_in(result) if rounds(x)]
        made = [x for x in made if x.untyped_storage().data_ptr() not in taken]
        for x in [*filter(rounds, written), *made]:
            if 0 not in x.stride():
                x.data.copy_(self._disturbed(name, x, x))
        return result

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        name = op.__name__.partition(".")[0].removesuffix("_")
        if getattr(op, "is_view", False) or torch.Tag.inplace_view in getattr(op, "tags", ()):
            return op(*args, **kwargs)
        operands = tensors_in((args, kwargs))
        if getattr(op, "namespace", "") not in ("aten", "prims"):
            return self._foreign(name, op, args, kwargs)
        self.survey.take(name, op, args, kwargs)
        if name in self._uninitialised:
            result = op(*args, **kwargs)
            memory = memory_of(result).view(torch.uint8)
            memory.copy_((self._uniform(memory, 0, 1) < 0) * 0x41)
            return result
        if name in self._exact or _adds_whole_numbers(name, op, args, kwargs):
            return op(*args, **kwargs)
        has_twin = all(map(is_plain, operands)) and not draws_numbers(op, args, kwargs)
        if has_twin and op in _PRODUCTS and not self._snaps:
            is_large = max(x.numel() for x in operands) > _MOST_FRESH
            if is_large and {x.dtype for x in operands} == {operands[0].dtype}:
                return self._large_product(name, op, args, kwargs)
        # Before the operator itself, which may overwrite its operands.
        twins = self._twins(name, op, args, kwargs) if has_twin else []
        result = op(*args, **kwargs)
        written = written_by(op, args, kwargs)
        taken = {x.untyped_storage().data_ptr() for x in operands if is_plain(x)}
        made = [*written, *tensors_in(result)]
        twins = twins if has_twin else made
        # A comparison rounds nothing, but for a number that it converts to a half type.
        converts = not compat.is_in_backward() and any(x.dtype in _HALVES for x in operands)
        if converts or any(is_inexact(x.dtype) for x in made):
            for index, (clean, twin) in enumerate(zip(made, twins, strict=False)):
                if (
                    is_plain(clean)
                    and not compat.is_zero_tensor(clean)
                    and clean.shape == twin.shape
                ):
                    is_new = clean.untyped_storage().data_ptr() not in taken
                    if index < len(written) or (is_new and 0 not in clean.stride()):
                        clean.data.copy_(self._disturbed(name, clean, twin))
        return result
