"""One call that a script makes of a compiled function, and what it did, as plain data."""

import contextlib
import inspect
import io
import pickle
import sys
from collections.abc import Callable, Collection
from concurrent.futures import Executor
from typing import Any

import torch

from .. import compat
from ..observe import Json, bytes_of, describe_error, snapshot
from .contents import Contents, digest, is_bookkeeping, mark_of
from .fingerprints import fingerprint
from .forks import is_any_shared
from .reachable import Named, is_ndarray, is_plain, plain_tensors, reachable

_AUTOCAST_DEVICES = ("cpu", "cuda")


def _parameter_names(function: Any) -> list[str]:
    owner = getattr(function, "__self__", None)
    if isinstance(owner, torch.nn.Module) and function.__name__ == compat.MODULE_CALL:
        function = owner
    with contextlib.suppress(TypeError, ValueError):
        found = inspect.signature(getattr(function, "forward", function)).parameters.values()
        return [part.name for part in found if part.kind <= part.POSITIONAL_OR_KEYWORD]
    return []


def _plain_number(value: Any) -> Any:
    """Enumerations and other subclasses become what they stand for."""
    kinds = (kind for kind in (bool, int, float, complex) if isinstance(value, kind))
    return next(kinds, lambda tensor: tensor)(value)


def has_touched_gpu() -> bool:
    return bool(torch.cuda.is_initialized())  # type: ignore[no-untyped-call]


def gpu_random_states() -> list[torch.Tensor]:
    return torch.cuda.get_rng_state_all() if has_touched_gpu() else []


def _numpy_state() -> bytes:
    numpy = sys.modules.get("numpy")
    return pickle.dumps(numpy.random.get_state() if numpy else None)


def _random_state() -> str:
    states = [bytes_of(x.untyped_storage()) for x in (torch.get_rng_state(), *gpu_random_states())]
    return digest(b"".join([*states, _numpy_state()]))


def autocast_now() -> str:
    """Such as "cpu:bfloat16"; empty outside autocast."""
    return " ".join(
        f"{device}:{str(torch.get_autocast_dtype(device)).removeprefix('torch.')}"
        for device in _AUTOCAST_DEVICES
        if torch.is_autocast_enabled(device)
    )


def _autocast_as(context: str) -> contextlib.ExitStack:
    dtypes = dict(part.split(":") for part in context.split())
    stack = contextlib.ExitStack()
    for device in _AUTOCAST_DEVICES:
        dtype = getattr(torch, dtypes[device]) if device in dtypes else None
        stack.enter_context(torch.autocast(device, dtype, enabled=dtype is not None))
    return stack


def _weights_for(y: torch.Tensor) -> torch.Tensor:
    pattern = ((torch.arange(7) - 2.5) / 2).to(y)
    return pattern.repeat(-(-y.numel() // 7))[: y.numel()].view(y.shape)


def _own_gradient(tensor: torch.Tensor) -> torch.Tensor | None:
    gradient = tensor.grad if tensor.is_leaf or tensor.retains_grad else None
    return None if gradient is None else gradient.detach().to_dense()


def _is_file_to_read(value: Any) -> bool:
    kinds = io.FileIO, io.BufferedReader, io.BufferedRandom, io.TextIOWrapper
    return isinstance(value, kinds) and not value.closed and value.readable()


class Call:
    def __init__(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        names = _parameter_names(function)
        names += [f"args[{index}]" for index in range(len(names), len(args))]
        self.arguments: list[Named] = [*zip(names, args, strict=False), *kwargs.items()]
        # It holds each value, so that no other takes its id.
        self._before = self._reachable()
        self._marks = self.marks(self._before)
        self.inputs = plain_tensors(self._before)
        # What the call and its backward pass run under.
        self.mode: contextlib.AbstractContextManager[Any] = contextlib.nullcontext()
        self._fingerprints: list[tuple[int, int | None]] = []
        self._numpy_state = _numpy_state()
        self._random_state = _random_state()

    def _reachable(self) -> dict[str, Any]:
        return reachable([*self.arguments, ("self", self.function)])

    def reached(self) -> Collection[Any]:
        """All that it could reach when it began."""
        return self._before.values()

    def can_be_forked(self) -> bool:
        """A forked copy shares mapped memory and offsets in files, and has no threads."""
        addresses = [x.data_ptr() for x in self.inputs.values() if x.is_cpu]
        addresses += [x.ctypes.data for x in self.reached() if is_ndarray(x)]
        return not is_any_shared(addresses) and not any(
            isinstance(x, Executor) or _is_file_to_read(x) for x in self.reached()
        )

    def marks(self, found: dict[str, Any] | None = None) -> dict[str, object]:
        """Of all that the call can reach, as it is now."""
        found = self._reachable() if found is None else found
        return {
            name: mark_of(value)
            for name, value in found.items()
            if isinstance(value, torch.Tensor)
            # Dynamo makes an optimizer `capturable`.
            or not name.endswith("['capturable']")
            and not is_bookkeeping(name, found.get(name.rpartition(".")[0]))
        }

    def changes(self, since: dict[str, object] | None = None, tensors: bool = True) -> list[str]:
        """The names of the attributes, items, closures and globals that are not as they were."""
        found = self._reachable()
        before, now = self._marks if since is None else since, self.marks(found)
        return sorted(
            name
            for name in before | now
            if before.get(name) != now.get(name)
            and (tensors or not isinstance(found.get(name), torch.Tensor))
        )

    def _fingerprints_now(self) -> list[tuple[int, int | None]]:
        gradients = map(_own_gradient, self.inputs.values())
        return [
            (fingerprint(x), None if gradient is None else fingerprint(gradient))
            for x, gradient in zip(self.inputs.values(), gradients, strict=True)
        ]

    def take_fingerprints(self) -> None:
        """So that `describe` can tell which inputs the call writes to."""
        self._fingerprints = self._fingerprints or self._fingerprints_now()

    def run(self, function: Callable[..., Any] | None = None) -> Any:
        with self.mode:
            result = (self.function if function is None else function)(*self.args, **self.kwargs)
        if has_touched_gpu():
            torch.cuda.synchronize()  # A kernel's failure belongs to this call.
        return result

    def contents(self, result: Any, kept: list[str]) -> Contents:
        """What it returned, and then what it left under these names."""
        contents = Contents()
        modules = {id(x) for x in self._before.values() if isinstance(x, torch.nn.Module)}
        contents.add_result("result", result, modules)
        after = self._reachable() if kept else {}
        for name in kept:
            if name in after:
                contents.add_state(name, after[name])
        return contents

    def _backward(self, contents: Contents, context: str) -> dict[int, torch.Tensor | None]:
        """The backward pass of a case, under the autocast in which the script makes its own."""
        leaves = [x for x in self.inputs.values() if x.requires_grad]
        roots = [y for y in contents.tensors if y.requires_grad]
        others = [
            name
            for name, x in self._before.items()
            if isinstance(x, torch.Tensor) and x.requires_grad and not is_plain(x)
        ]
        if roots and others:
            contents.unchecked.append(f"the gradient by {others[0]}: it is no plain tensor")
        if not roots or not leaves:
            return {}
        weights = [_weights_for(y) for y in roots]
        state = _random_state()
        with _autocast_as(context), self.mode:
            found = torch.autograd.grad(roots, leaves, weights, allow_unused=True)
        drew = "draws random numbers" if _random_state() != state else "draws no random numbers"
        contents.note("the backward pass", drew, "gradient")
        return dict(zip(map(id, leaves), found, strict=True))

    def _gradients(self, contents: Contents, watch: Json, set_by_call: list[int]) -> list[Json]:
        """For each input, what the backward pass gives, plus its `grad` if the call sets that."""
        own = {}
        for index, (name, x) in enumerate(self.inputs.items()):
            if index in set_by_call:
                own[id(x)] = _own_gradient(x)
                text = "None" if own[id(x)] is None else "a Tensor"
                contents.note(f"{name}.grad", text, "gradient")
        found = {} if watch["backward"] is None else self._backward(contents, watch["backward"])
        if not own and not found:
            return []

        def total(x: torch.Tensor) -> torch.Tensor:
            if id(x) not in own and id(x) not in found:
                return torch.zeros(0)
            # Each is let go once it is copied, since together they are as large as the model.
            parts = [
                g.to_dense() for g in (own.get(id(x)), found.pop(id(x), None)) if g is not None
            ]
            return sum(parts[1:], parts[0]).to(x.dtype) if parts else torch.zeros_like(x)

        return [snapshot(total(x), {}, whole_storage=False) for x in self.inputs.values()]

    def describe(self, result: Any, watch: Json, ignored: Collection[str] = ()) -> Json:
        """It holds what `watch` lists and, after `take_fingerprints`, whatever else has changed.

        Other inputs come without their bytes. A change under an `ignored` name does not count.
        """
        written, set_by_call, kept = (set(watch[key]) for key in ("written", "graded", "kept"))
        prefixes = tuple(name + joint for name in ignored for joint in ".[")
        if watch["notice"]:
            kept |= {x for x in self.changes() if x not in ignored and not x.startswith(prefixes)}
            pairs = list(enumerate(zip(self._fingerprints, self._fingerprints_now(), strict=True)))
            written |= {index for index, (old, new) in pairs if old[0] != new[0]}
            set_by_call |= {index for index, (old, new) in pairs if old[1] != new[1]}
        contents = self.contents(result, sorted(kept))
        outputs = [*contents.numbers, *contents.further_numbers]
        storages: dict[int, int] = {}
        seen = {
            "inputs": [
                snapshot(x, storages, whole_storage=True, with_bytes=i in written)
                for i, x in enumerate(self.inputs.values())
            ],
            "outputs": [snapshot(_plain_number(x), storages, False) for _, x in outputs],
            "predictions": [],
            "names": [name for name, _ in outputs],
            "traceable": len(contents.numbers),
            "written": sorted(written),
            "graded": sorted(set_by_call),
            "kept": sorted(kept),
            "set_in_compiling": [x for x in kept if x in ignored or x.startswith(prefixes)],
            "random_state": (random_state := _random_state()),
            "drew": random_state != self._random_state,
            "drew_in_numpy": _numpy_state() != self._numpy_state,
        }
        try:
            gradients = self._gradients(contents, watch, sorted(set_by_call))
        except Exception as error:  # noqa: BLE001
            return {"error": describe_error(error), "in_backward": True}
        facts = {"facts": contents.facts, "unchecked": contents.unchecked}
        return seen | facts | {"gradients": gradients}

    def observe(self, watch: Json) -> Json:
        """Makes the call eagerly."""
        if watch["notice"]:
            self.take_fingerprints()
        try:
            result = self.run()
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return {"error": describe_error(error)}
        return self.describe(result, watch)
