"""A script's call in float64 and under noise. These are the twins of oracle/judge/variants.h, for
code that is no case: they rewrite each operator as it is dispatched."""

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch

from .. import compat, precision
from ..compat import tree_leaves, tree_map_only
from ..observe import Json, poisoned
from .call import Call
from .reachable import is_plain


def _is_inexact(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point or dtype.is_complex


def _wide(dtype: torch.dtype) -> torch.dtype:
    if not _is_inexact(dtype):
        return dtype
    return torch.complex128 if dtype.is_complex else torch.float64


def _tensors(tree: Any) -> list[torch.Tensor]:
    return [x for x in tree_leaves(tree) if isinstance(x, torch.Tensor)]


def _memory(tensor: torch.Tensor) -> torch.Tensor:
    return torch.empty(0, dtype=tensor.dtype, device=tensor.device).set_(tensor.untyped_storage())


def _parameters(op: Any) -> list[Any]:
    schema = compat.schema(op)
    return [] if schema is None else list(schema.arguments)


def _given(op: Any, args: Any, kwargs: Json) -> Json:
    return dict(zip((parameter.name for parameter in _parameters(op)), args, strict=False)) | kwargs


def _written(op: Any, args: Any, kwargs: Any) -> list[torch.Tensor]:
    given = _given(op, args, kwargs)
    return _tensors([given.get(p.name) for p in _parameters(op) if p.alias_info and p.is_write])


def _draws(op: Any, args: Any, kwargs: Any) -> bool:
    """Attention and recurrent layers have the tag whether or not they drop anything."""
    if torch.Tag.nondeterministic_seeded not in getattr(op, "tags", ()):
        return False
    rates = {"dropout_p", "dropout"}.intersection(p.name for p in _parameters(op))
    return all(_given(op, args, kwargs).get(rate) for rate in rates)


class Mode(compat.TorchDispatchMode):  # type: ignore[no-untyped-call]
    supports_higher_order_operators = True

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with compat.without_torch_function():
            return self.rewrite(op, args, kwargs or {})

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        raise NotImplementedError


class Draws(Mode):
    """Keeps what each random operator gives."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.results: list[list[torch.Tensor]] = []

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        result = op(*args, **kwargs)
        if _draws(op, args, kwargs):
            self.results.append([x.clone() for x in _tensors(result)])
        return result


class Float64(Mode):
    """A wider dtype draws other numbers, so random operators give what `Draws` has kept."""

    def __init__(self, drawn: list[list[torch.Tensor]]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._drawn = drawn

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        if op is torch.ops.aten.view.dtype:
            raise RuntimeError("the bits of a wider number mean something else")
        if not getattr(op, "is_view", False):
            written = {id(x) for x in _written(op, args, kwargs)}
            args, kwargs = tree_map_only(
                torch.Tensor,
                lambda x: x if id(x) in written else x.to(_wide(x.dtype)),
                (args, kwargs),
            )
        args, kwargs = tree_map_only(torch.dtype, _wide, (args, kwargs))
        result = op(*args, **kwargs)
        if _draws(op, args, kwargs):
            for wide, drawn in zip(_tensors(result), self._drawn.pop(0), strict=True):
                wide.data.copy_(drawn)
        return result


class Noise(Mode):
    """Each operator also runs unchanged, which fixes its result's layout."""

    def __init__(self, request: Json) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._snaps = request["kind"] == "snap"
        self._exact, self._cancel = set(request["exact"]), set(request["cancel"])
        self._uninitialised = set(request["uninitialised"])
        self._interpolate = set(request["interpolate"])
        self._products = {kind: set(request[kind]) for kind in ("matmul", "convolution")}
        self._generator = torch.Generator().manual_seed(request["seed"])

    def _draws(self, like: torch.Tensor) -> torch.Tensor:
        draws = torch.empty(like.shape, dtype=torch.float64, device="cpu")
        return draws.uniform_(generator=self._generator).to(like.device)

    def _error(self, like: torch.Tensor) -> torch.Tensor:
        """The half types compute in float32 and round once, so they are off by one unit at most."""
        units = 1 if like.dtype.itemsize == 2 else 4
        return (self._draws(like) - 0.5) * 2 * units * torch.finfo(like.dtype).eps

    def jittered(self, value: torch.Tensor) -> torch.Tensor:
        if not _is_inexact(value.dtype):
            return value.clone()
        return (value * (1 + self._error(value))).to(value.dtype)

    def _coarsened(self, name: str, value: torch.Tensor) -> torch.Tensor:
        """A product may cut its operands to TF32 or bfloat16, if the script allows that."""
        kinds = [kind for kind, names in self._products.items() if name in names]
        allowed = precision.as_options(value.is_cuda) if kinds else {}
        levels = {allowed.get(f"precision.{kind}") for kind in kinds}
        if value.dtype == torch.float16 and allowed.get("precision.half_accumulation"):
            levels = {"medium"}
        elif value.dtype not in (torch.float32, torch.complex64) or not any(levels):
            return self.jittered(value)
        unit = torch.finfo(torch.bfloat16 if "medium" in levels else torch.float16).eps
        return (value * (1 + (self._draws(value) - 0.5) * 2 * unit)).to(value.dtype)

    def _displaced(self, image: torch.Tensor) -> torch.Tensor:
        """Mixes in as much of each neighbour as the rounding of a position along the axis does."""
        unit = torch.finfo(torch.promote_types(image.dtype, torch.float32)).eps
        for dim in range(2, image.dim()):
            for side in (-1, 1):
                share = (self._draws(image) - 0.5) * 2 * unit * image.size(dim)
                image = (image + share * (image.roll(side, dim) - image)).to(image.dtype)
        return image

    def _disturbed(self, name: str, clean: torch.Tensor, twin: torch.Tensor) -> torch.Tensor:
        if not _is_inexact(clean.dtype):
            return twin
        value = self.jittered(twin)
        if name in self._cancel:
            value += self._error(value)
        if self._snaps:
            scaled = clean * (3 if clean.dtype.itemsize == 2 else 33)
            coarse = scaled - (scaled - clean)
            drowned = clean.abs() < 8 * (value - clean).abs()
            value = coarse.where(coarse.isfinite(), clean).masked_fill(drowned, 0)
        if value.is_floating_point():
            signless = (value == 0) | value.isnan()
            value = value.copysign(self._error(value)).where(signless, value)
        return value

    def _twins(self, name: str, op: Any, args: Any, kwargs: Any) -> list[torch.Tensor]:
        """What the operator writes and returns for disturbed operands."""
        disturb = functools.partial(self._coarsened, name)
        args, kwargs = tree_map_only(torch.Tensor, disturb, (args, kwargs))
        if name.removesuffix("_backward") in self._interpolate and args[0].is_floating_point():
            args = (self._displaced(args[0]), *args[1:])
        twins = _written(op, args, kwargs)
        with contextlib.suppress(RuntimeError):
            twins += _tensors(op(*args, **kwargs))
        return twins

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        name = op.__name__.partition(".")[0].removesuffix("_")
        operands = _tensors((args, kwargs))
        if name in self._uninitialised:
            result = op(*args, **kwargs)
            memory = _memory(result).view(torch.uint8)
            memory.copy_((self._draws(memory) < 0.5) * 0x41)
            return result
        if (
            name in self._exact
            or getattr(op, "is_view", False)
            or torch.Tag.inplace_view in getattr(op, "tags", ())
        ):
            return op(*args, **kwargs)
        # Before the operator itself, which may overwrite its operands.
        has_twin = all(map(is_plain, operands)) and not _draws(op, args, kwargs)
        twins = self._twins(name, op, args, kwargs) if has_twin else []
        result = op(*args, **kwargs)
        written = _written(op, args, kwargs)
        taken = {x.untyped_storage().data_ptr() for x in operands if is_plain(x)}
        made = [*written, *_tensors(result)]
        twins = twins if has_twin else made
        # A comparison rounds nothing, but for a number that it converts to a half type.
        converts = not compat.is_in_backward() and any(
            x.dtype in (torch.float16, torch.bfloat16) for x in operands
        )
        if converts or any(_is_inexact(x.dtype) for x in made):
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


def _widen(inputs: Iterable[torch.Tensor]) -> None:
    """In place, so that whatever holds the tensors has the wide ones; aliases stay aliases."""
    memories: dict[tuple[int, torch.dtype], tuple[torch.Tensor, torch.Tensor]] = {}
    for x in inputs:
        if x.dtype != _wide(x.dtype) and not x.is_conj() and not x.is_neg():
            key = (x.untyped_storage().data_ptr(), x.dtype)
            if key not in memories:
                memories[key] = (_memory(x), _memory(x).to(_wide(x.dtype)))
            x.data = memories[key][1].as_strided(x.shape, x.stride(), x.storage_offset())
            if x.is_leaf and x.grad is not None:
                x.grad = x.grad.to(x.dtype)


def _yes_to_the_user() -> bool:
    """It runs with another function's globals."""
    return not __import__("sys")._getframe(1).f_globals.get("__name__", "").startswith("torch.")


def observe_variant(call: Call, request: Json, watch: Json, draws: Path) -> Json:
    """It changes the process for good, so it belongs in a forked copy."""
    inputs, kind = list(call.inputs.values()), request["kind"]
    if kind == "draws":
        call.mode = recorder = Draws()
        seen = call.observe(watch)
        torch.save(recorder.results, draws)
        return seen | {"drew": bool(recorder.results)}
    if kind == "poisoned":
        with poisoned(0xFF):
            return call.observe(watch)
    if kind == "compiling":
        # Their code is replaced, since the script may have imported them by name.
        for question in compat.is_compiling_functions():
            if not question.__closure__:
                question.__code__ = _yes_to_the_user.__code__
    elif kind == "float64":
        _widen(inputs)
        torch.set_default_dtype(torch.float64)
        call.mode = Float64(torch.load(draws) if draws.exists() else [])
    else:
        noise = Noise(request)
        if kind in ("differentiable", "inputs"):
            for x in inputs:
                _memory(x).copy_(noise.jittered(_memory(x)))
        call.mode = contextlib.nullcontext() if kind == "inputs" else noise
    return call.observe(watch)
