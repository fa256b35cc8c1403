"""Modes that rewrite each operator of a script's call as it is dispatched. With noise.py, these are
the twins of oracle/judge/variants.h for code that is no case."""

from typing import Any

import torch

from .. import compat
from ..compat import tree_leaves, tree_map_only
from ..observe import Json


def is_inexact(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point or dtype.is_complex


def wide(dtype: torch.dtype) -> torch.dtype:
    if not is_inexact(dtype):
        return dtype
    return torch.complex128 if dtype.is_complex else torch.float64


def tensors_in(tree: Any) -> list[torch.Tensor]:
    return [x for x in tree_leaves(tree) if isinstance(x, torch.Tensor)]


def memory_of(tensor: torch.Tensor) -> torch.Tensor:
    return torch.empty(0, dtype=tensor.dtype, device=tensor.device).set_(tensor.untyped_storage())


def _parameters(op: Any) -> list[Any]:
    schema = compat.schema(op)
    return [] if schema is None else list(schema.arguments)


def given_to(op: Any, args: Any, kwargs: Json) -> Json:
    return dict(zip((parameter.name for parameter in _parameters(op)), args, strict=False)) | kwargs


def written_by(op: Any, args: Any, kwargs: Any) -> list[torch.Tensor]:
    given = given_to(op, args, kwargs)
    return tensors_in([given.get(p.name) for p in _parameters(op) if p.alias_info and p.is_write])


def draws_numbers(op: Any, args: Any, kwargs: Any) -> bool:
    """Attention and recurrent layers have the tag whether or not they drop anything."""
    if torch.Tag.nondeterministic_seeded not in getattr(op, "tags", ()):
        return False
    rates = {"dropout_p", "dropout"}.intersection(p.name for p in _parameters(op))
    return all(given_to(op, args, kwargs).get(rate) for rate in rates)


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
        if draws_numbers(op, args, kwargs):
            self.results.append([x.clone() for x in tensors_in(result)])
        return result


class Float64(Mode):
    """A wider dtype draws other numbers, so random operators give what `Draws` has kept."""

    def __init__(self, drawn: list[list[torch.Tensor]], joins_narrow_graph: bool = False) -> None:
        """An input that is no leaf joins a graph for which autograd must narrow its gradient."""
        super().__init__()  # type: ignore[no-untyped-call]
        self._drawn = drawn
        self._joins_narrow_graph = joins_narrow_graph
        self.drew = False

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        if op is torch.ops.aten.view.dtype:
            raise RuntimeError("the bits of a wider number mean something else")
        if (
            self._joins_narrow_graph
            and compat.is_in_backward()
            and op.__name__.startswith(compat.CAST)
        ):
            return op(*args, **kwargs)
        if not getattr(op, "is_view", False):
            written = {id(x) for x in written_by(op, args, kwargs)}
            args, kwargs = tree_map_only(
                torch.Tensor,
                lambda x: x if id(x) in written else x.to(wide(x.dtype)),
                (args, kwargs),
            )
        args, kwargs = tree_map_only(torch.dtype, wide, (args, kwargs))
        result = op(*args, **kwargs)
        if draws_numbers(op, args, kwargs):
            self.drew = True
            for widened, drawn in zip(tensors_in(result), self._drawn.pop(0), strict=True):
                widened.data.copy_(drawn)
        return result
