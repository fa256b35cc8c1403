"""One call that a script makes of a compiled function, and what it did, as plain data."""

import contextlib
import inspect
import pickle
import sys
from collections.abc import Callable
from typing import Any

import torch

from .observe import Json, _snapshot, describe_error
from .reachable import Named, is_plain, reachable_tensors, results_in


def _parameter_names(function: Any) -> list[str]:
    owner = getattr(function, "__self__", None)
    if isinstance(owner, torch.nn.Module) and function.__name__ == "_call_impl":
        function = owner
    with contextlib.suppress(TypeError, ValueError):
        found = inspect.signature(getattr(function, "forward", function)).parameters.values()
        return [part.name for part in found if part.kind <= part.POSITIONAL_OR_KEYWORD]
    return []


def _plain_number(value: Any) -> Any:
    """Enumerations and other subclasses become what they stand for. Integers have 64 bits."""
    for kind in (bool, int, float, complex):
        if isinstance(value, kind):
            return float(value) if kind is int and abs(value) >= 2**63 else kind(value)  # type: ignore[arg-type]
    return value


def has_touched_gpu() -> bool:
    return bool(torch.cuda.is_initialized())  # type: ignore[no-untyped-call]


def gpu_random_states() -> list[torch.Tensor]:
    return torch.cuda.get_rng_state_all() if has_touched_gpu() else []


def _random_states() -> dict[str, bytes]:
    numpy = sys.modules.get("numpy")
    states = [torch.get_rng_state(), *gpu_random_states()]
    return {
        "torch": pickle.dumps([state.tolist() for state in states]),
        "numpy": pickle.dumps(numpy.random.get_state() if numpy else None),
    }


class Call:
    def __init__(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        names = _parameter_names(function)
        names += [f"args[{index}]" for index in range(len(names), len(args))]
        self.arguments: list[Named] = [*zip(names, args, strict=False), *kwargs.items()]
        self._before = self._reachable()
        distinct: dict[int, Named] = {}
        for name, tensor in self._before.items():
            distinct.setdefault(id(tensor), (name, tensor))
        self.inputs = dict(distinct.values())
        # What the call and its backward pass run under.
        self.mode: contextlib.AbstractContextManager[Any] = contextlib.nullcontext()

    def _reachable(self) -> dict[str, torch.Tensor]:
        return reachable_tensors([*self.arguments, ("self", self.function)])

    def run(self, function: Callable[..., Any] | None = None) -> Any:
        with self.mode:
            result = (self.function if function is None else function)(*self.args, **self.kwargs)
        if has_touched_gpu():
            torch.cuda.synchronize()  # A kernel's failure belongs to this call.
        return result

    def fingerprints(self) -> list[int]:
        return [hash(_snapshot(x, {}, whole_storage=True)["bytes"]) for x in self.inputs.values()]

    def outputs(self, result: Any, kept: list[str] | None) -> tuple[list[Named], list[str]]:
        """What it returned, then what it left in attributes or globals; and the latter's names."""
        after = self._reachable()
        if kept is None:
            kept = sorted(name for name, x in after.items() if self._before.get(name) is not x)
        left = [(name, after[name]) for name in kept if name in after]
        return [*results_in("result", result), *left], kept

    def _gradients(self, outputs: list[Any], backward: bool) -> list[torch.Tensor]:
        """The backward pass is that of a case. Without one, the call may have set `grad` itself."""
        leaves = [x for x in self.inputs.values() if x.requires_grad]
        roots = [y for y in outputs if isinstance(y, torch.Tensor) and y.requires_grad]
        found = [x.grad if x.is_leaf else None for x in leaves]
        if backward and roots and leaves:
            weights = [((torch.arange(y.numel()) % 7 - 2.5) / 2).view(y.shape).to(y) for y in roots]
            with self.mode:
                found = list(torch.autograd.grad(roots, leaves, weights, allow_unused=True))
        elif all(gradient is None for gradient in found):
            return []
        by_input = {
            id(x): torch.zeros_like(x) if gradient is None else gradient.to_dense()
            for x, gradient in zip(leaves, found, strict=True)
        }
        return [by_input.get(id(x), torch.zeros(0)) for x in self.inputs.values()]

    def describe(self, result: Any, before: list[int] | None, watch: Json) -> Json:
        """An input's bytes are left out unless they differ from `before`, or `watch` lists it."""
        named, kept = self.outputs(result, watch["kept"])
        outputs = [(n, x) for n, x in named if not isinstance(x, torch.Tensor) or is_plain(x)]
        storages: dict[int, int] = {}
        inputs, written = [], []
        for index, tensor in enumerate(self.inputs.values()):
            inputs.append(_snapshot(tensor, storages, whole_storage=True))
            if index in watch["written"] or (before and before[index] != hash(inputs[-1]["bytes"])):
                written.append(index)
            else:
                inputs[-1]["bytes"] = ""
        seen = {
            "inputs": inputs,
            "outputs": [_snapshot(_plain_number(x), storages, False) for _, x in outputs],
            "predictions": [],
            "names": [name for name, _ in outputs],
            "written": written,
            "kept": kept,
            "unobserved": len(named) - len(outputs),
        }
        try:
            gradients = self._gradients([x for _, x in outputs], watch["backward"])
        except Exception as error:  # noqa: BLE001
            return {"error": describe_error(error), "in_backward": True}
        return seen | {"gradients": [_snapshot(x, {}, whole_storage=False) for x in gradients]}

    def observe_eagerly(self, watch: Json, notice_writes: bool) -> Json:
        before = self.fingerprints() if notice_writes else None
        states = _random_states()
        try:
            result = self.run()
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return {"error": describe_error(error)}
        drew = [name for name, state in _random_states().items() if state != states[name]]
        return self.describe(result, before, watch) | {"drew": drew}
