"""The steps of an eager call: each use of PyTorch that gives a tensor, as Dynamo sees them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from .. import compat
from ..observe import Json
from .call import Call, autocast_now
from .places import Places
from .reachable import is_plain

# Taken out of their program, they would read memory that nothing wrote, or have no graph to follow.
_NO_STEPS = ("grad", "empty", "new_empty", "requires_grad_")


@dataclass(frozen=True)
class Value:
    """Stands for a tensor, as it is between two steps that give or change it."""

    number: int


@dataclass
class Step:
    function: Any
    args: Any  # With a Value for each tensor.
    kwargs: Any
    operands: list[Value]
    results: list[Value | None]  # For each leaf of what it returns.
    is_single: bool  # It returns a tensor, and no container.
    writes: bool  # To its first operand.
    grad: bool
    autocast: str
    place: Json
    kind: str  # The same for steps that differ only in their data.

    @property
    def name(self) -> str:
        return _name_of(self.function)


def _name_of(function: Any) -> str:
    name = getattr(function, "__name__", "")
    return str(function.__self__.__name__ if name == "__get__" else name)


def _replaced(tree: Any, kind: type, replace: Callable[[Any], Any]) -> Any:
    if isinstance(tree, kind):
        return replace(tree)
    if isinstance(tree, slice):
        return slice(*_replaced((tree.start, tree.stop, tree.step), kind, replace))
    if isinstance(tree, dict):
        return {key: _replaced(item, kind, replace) for key, item in tree.items()}
    if isinstance(tree, (list, tuple)):
        items = [_replaced(item, kind, replace) for item in tree]
        return items if isinstance(tree, list) else tuple(items)
    return tree


def with_tensors(tree: Any, tensors: Callable[[Value], Any]) -> Any:
    return _replaced(tree, Value, tensors)


def copy_of(tensor: torch.Tensor, shares: bool = False) -> torch.Tensor:
    """A leaf with the same layout and values."""
    copy = tensor.detach()
    if not shares and is_plain(copy) and not (copy.is_conj() or copy.is_neg()):
        storage = copy.untyped_storage().clone()  # type: ignore[no-untyped-call]
        copy = copy.new_empty(0).set_(storage, copy.storage_offset(), copy.shape, copy.stride())
    elif not shares:
        copy = copy.clone()
    if isinstance(tensor, torch.nn.Parameter):
        copy = torch.nn.Parameter(copy, tensor.requires_grad)
    # Such as the marks of dynamic sizes.
    vars(copy).update(
        {k: v for k, v in vars(tensor).items() if k.startswith(compat.DYNAMO_PREFIXES)}
    )
    return copy.requires_grad_(tensor.requires_grad)


class Recorder(TorchFunctionMode):
    """It keeps the operands of the `wanted` steps as they are just before each."""

    def __init__(self, call: Call, wanted: Collection[int]) -> None:
        super().__init__()
        self._places = Places(call.function, call.arguments)
        self._wanted = set(wanted)
        self._values = compat.WeakTensorKeyDictionary()
        self._count = 0
        self.steps: list[Step] = []
        self.operands: dict[Value, torch.Tensor] = {}

    def _new_value(self, tensor: torch.Tensor) -> Value:
        self._count += 1
        value = self._values[tensor] = Value(self._count)
        return value

    def __torch_function__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, _name_of(func)
        tensors: dict[Value, torch.Tensor] = {}

        def value_of(tensor: torch.Tensor) -> Value:
            value: Value = self._values.get(tensor) or self._new_value(tensor)
            tensors[value] = tensor
            return value

        given = _replaced((args, kwargs), torch.Tensor, value_of)
        writes = bool(tensors) and (
            name == "__setitem__" or name.startswith("__i") or bool(kwargs.get("inplace"))
        )
        writes |= bool(tensors) and name.endswith("_") and not name.endswith("__")
        kept = {}
        if len(self.steps) in self._wanted:
            kept = {
                value: copy_of(x, shares=isinstance(x, torch.nn.Parameter) and not writes)
                for value, x in tensors.items()
                if value not in self.operands
            }
        kind = _replaced((args, kwargs), torch.Tensor, _summary)
        result = func(*args, **kwargs)
        made = [args[0]] if name == "__setitem__" else compat.tree_leaves(result)
        if any(map(torch.is_tensor, made)) and not name.startswith(_NO_STEPS):
            self.operands |= kept
            grad, autocast = torch.is_grad_enabled(), autocast_now()
            step = Step(
                function=func,
                args=given[0],
                kwargs=given[1],
                operands=list(tensors),
                results=[self._new_value(x) if torch.is_tensor(x) else None for x in made],
                is_single=not isinstance(result, (tuple, list, dict)),
                writes=writes,
                grad=grad,
                autocast=autocast,
                place=self._places.now(),
                kind=f"{name} {kind} {grad} {autocast}",
            )
            self.steps.append(step)
        return result


def _summary(tensor: torch.Tensor) -> str:
    layout = f"{list(tensor.shape)} {tensor.stride()}" if is_plain(tensor) else type(tensor)
    return f"{tensor.dtype} {layout} {tensor.requires_grad}"


def record_steps(call: Call, wanted: Collection[int] = ()) -> Recorder:
    """The steps before an error are a program too."""
    recorder = Recorder(call, wanted)
    try:
        with recorder:
            call.run()
    except Exception:  # noqa: BLE001, S110
        pass
    return recorder
