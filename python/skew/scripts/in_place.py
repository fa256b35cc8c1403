"""Copies of a call that are made in the script's own process, since one with a GPU cannot fork.

All that the call can reach is put back as it was before the call, and afterwards as it is now.
Where that fails, the script has to start again with replicas.
"""

import collections
import contextlib
import copy
import functools
import operator
import random
import sys
from collections.abc import Callable, Collection, Iterator
from typing import Any

import torch

from .. import compat
from ..observe import Json
from .call import Call, has_touched_gpu
from .reachable import has_attributes, is_ndarray, is_plain

_Undo = Callable[[], object]


class Irreversible(Exception):
    """The script's state may be lost."""


def _raw(storage: torch.UntypedStorage) -> torch.Tensor:
    return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)


def _layout(x: torch.Tensor) -> object:
    return x.data_ptr(), x.dtype, x.shape, x.stride()


def _gradient(x: torch.Tensor) -> torch.Tensor | None:
    return x.grad if x.is_leaf or x.retains_grad else None


def _keep_history(base: torch.Tensor) -> _Undo:
    """A write gives a tensor and all its views a new one."""
    node = base.grad_fn
    with torch.enable_grad():
        link = None if node is None else compat.untracked_view(base)

    def undo() -> None:
        if base.grad_fn is not node:
            base.detach_()
            if link is not None:
                with torch.enable_grad():
                    base.copy_(link)

    return undo


def _keep_tensor(x: torch.Tensor) -> _Undo:
    """All but its elements."""
    data, gradient, node, version = x.data, _gradient(x), x.grad_fn, compat.version_of(x)
    requires_grad, mend_history = x.requires_grad, _keep_history(compat.base_of(x))

    def undo() -> None:
        if _layout(x) != _layout(data):
            x.data = data
        if _gradient(x) is not gradient:
            x.grad = gradient
        if x.grad_fn is not node:
            mend_history()
        if x.requires_grad != requires_grad:
            x.requires_grad_(requires_grad)
        compat.set_version(x, version)
        if node is not None and x.grad_fn is not node:
            raise Irreversible  # Gradients come out right, but the graph is another.

    return undo


def _keep_items(container: Any) -> _Undo:
    """One that is as it was stays untouched, since Dynamo's guards watch for writes."""
    is_mapping = isinstance(container, dict)

    def flat() -> list[Any]:
        return [*container, *container.values()] if is_mapping else list(container)

    kept = flat()

    def undo() -> None:
        if len(now := flat()) == len(kept) and all(map(operator.is_, now, kept)):
            return
        container.clear()
        if is_mapping:
            container.update(dict(zip(kept, kept[len(kept) // 2 :], strict=False)))
        else:
            (container.update if isinstance(container, set) else container.extend)(kept)

    return undo


def _keep(read: Callable[[], Any], write: Callable[[Any], object]) -> _Undo:
    state = read()
    return lambda: write(state)


def _keep_value(value: Any) -> Iterator[_Undo]:
    if isinstance(value, (list, dict, set, collections.deque)):
        yield _keep_items(value)
    elif isinstance(value, torch.Generator):
        yield _keep(value.get_state, value.set_state)
    elif isinstance(value, random.Random):
        yield _keep(value.getstate, value.setstate)
    elif is_ndarray(value) and value.flags.writeable:
        yield _keep(value.copy, functools.partial(value.__setitem__, ...))
    elif isinstance(value, Iterator) or type(value).__module__.startswith(
        ("numpy.random", "queue")
    ):
        raise Irreversible  # It does not show whether it has been used.
    if has_attributes(value) and hasattr(value, "__dict__"):
        groups = [vars(value).get(name) for name in compat.MODULE_GROUPS]
        yield from (_keep_items(x) for x in (vars(value), *groups) if isinstance(x, dict))


def _keep_process() -> Iterator[_Undo]:
    yield _keep(torch.get_rng_state, torch.set_rng_state)
    yield _keep(random.getstate, random.setstate)
    yield _keep(torch.is_grad_enabled, torch.set_grad_enabled)
    yield _keep(torch.get_default_dtype, torch.set_default_dtype)
    if numpy := sys.modules.get("numpy"):
        yield _keep(numpy.random.get_state, numpy.random.set_state)
    if has_touched_gpu():
        yield _keep(torch.cuda.get_rng_state_all, torch.cuda.set_rng_state_all)


class _Moment:
    """What a call could reach when it began, as that is now."""

    def __init__(self, call: Call, earlier: "_Moment | None" = None) -> None:
        self._call, self._marks = call, call.marks()
        gradients = [x for x in map(_gradient, call.inputs.values()) if x is not None]
        if not all(map(is_plain, gradients)):
            raise Irreversible
        tensors = [*call.inputs.values(), *gradients]
        self.memories: dict[torch.UntypedStorage, torch.Tensor] = {}
        for storage in {x.untyped_storage() for x in tensors}:
            known = earlier.memories.get(storage) if earlier else None
            is_same = known is not None and torch.equal(known, _raw(storage))
            self.memories[storage] = (
                known if known is not None and is_same else _raw(storage).clone()
            )
        self._undos = [*map(_keep_tensor, tensors), *_keep_process()]
        self._undos += [undo for value in call.reached() for undo in _keep_value(value)]

    def restore(self, ignored: Collection[str]) -> None:
        for storage, content in self.memories.items():
            if storage.nbytes() != len(content):
                storage.resize_(len(content))
            if not torch.equal(content, _raw(storage)):
                _raw(storage).copy_(content)
        with contextlib.ExitStack() as every:  # Also after one that fails.
            # It would hand one run's casts of the weights to the next.
            every.callback(torch.clear_autocast_cache)
            for undo in reversed(self._undos):
                every.callback(undo)
        if set(self._call.changes(self._marks)).difference(ignored):
            raise Irreversible


@contextlib.contextmanager
def _sparing_earlier_graph(call: Call) -> Iterator[None]:
    """A backward pass that goes on beyond the call's inputs frees what the script still needs."""
    trespasses: list[object] = []
    with contextlib.ExitStack() as hooks:
        for x in call.inputs.values():
            if compat.has_hooks(x):
                raise Irreversible
            if x.grad_fn is not None:
                hooks.enter_context(x.grad_fn.register_prehook(trespasses.append))
        yield
    if trespasses:
        raise Irreversible


@contextlib.contextmanager
def _or_irreversible() -> Iterator[None]:
    """As when a kernel has lost the GPU's context, or there is no room for a copy."""
    try:
        yield
    except Exception as error:
        raise Irreversible from error


class InPlace:
    def __init__(self, call: Call, on_gpu: bool) -> None:
        self._call = call
        with _or_irreversible():
            if on_gpu:
                torch.cuda.init()  # type: ignore[no-untyped-call]  # So that it has a random state.
            self._before = _Moment(call)

    def answer(self, work: Callable[[Call], Json], ignored: Collection[str]) -> Json:
        """The names that are `ignored` need not be put back."""
        with _or_irreversible():
            now = _Moment(self._call, self._before)
            try:
                self._before.restore(ignored)
                # On this thread, which has the turn to call compiled functions.
                with (
                    _sparing_earlier_graph(self._call),
                    torch.autograd.set_multithreading_enabled(False),
                ):
                    return work(copy.copy(self._call))
            finally:
                now.restore(ignored)
