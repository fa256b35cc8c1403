"""Makes a script's call eagerly once more, in one of the ways that the oracle asks for."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import torch

from .. import compat
from ..observe import Json, poisoned
from .call import Call
from .noise import Noise
from .variants import Draws, Float64, is_inexact, memory_of, wide


def _widen(inputs: Iterable[torch.Tensor]) -> None:
    """In place, so that whatever holds the tensors has the wide ones; aliases stay aliases."""
    memories: dict[tuple[int, torch.dtype], tuple[torch.Tensor, torch.Tensor]] = {}
    for x in inputs:
        if x.dtype != wide(x.dtype) and not x.is_conj() and not x.is_neg():
            key = (x.untyped_storage().data_ptr(), x.dtype)
            if key not in memories:
                memories[key] = (memory_of(x), memory_of(x).to(wide(x.dtype)))
            x.data = memories[key][1].as_strided(x.shape, x.stride(), x.storage_offset())
            if x.is_leaf and x.grad is not None:
                x.grad = x.grad.to(x.dtype)


def _yes_to_the_user() -> bool:
    """It runs with another function's globals."""
    return not __import__("sys")._getframe(1).f_globals.get("__name__", "").startswith("torch.")


@contextlib.contextmanager
def _as_if_compiling() -> Iterator[None]:
    """The functions' code is replaced, since the script may have imported them by name."""
    codes = {f: f.__code__ for f in compat.is_compiling_functions() if not f.__closure__}
    for question in codes:
        question.__code__ = _yes_to_the_user.__code__
    try:
        yield
    finally:
        for question, code in codes.items():
            question.__code__ = code


def _observe_in_float64(call: Call, watch: Json, draws: Path) -> Json:
    _widen(call.inputs.values())
    has_history = not all(x.is_leaf for x in call.inputs.values())
    call.mode = mode = Float64(torch.load(draws) if draws.exists() else [], has_history)
    default = torch.get_default_dtype()
    torch.set_default_dtype(torch.float64)
    try:
        return call.observe(watch) | {"drew": mode.drew}
    finally:
        torch.set_default_dtype(default)


class _Surveyed(contextlib.ExitStack):
    """Unlike a generator's context, it can be entered again for the backward pass."""

    def __init__(self, noise: Noise) -> None:
        super().__init__()
        self._noise = noise

    def __enter__(self) -> Any:
        self.enter_context(self._noise.survey.watching_ways_out())
        return self.enter_context(self._noise)


def _observe_under_noise(call: Call, request: Json, watch: Json) -> Json:
    noise, kind = Noise(request), request["kind"]
    if kind in ("differentiable", "inputs"):
        for x in call.inputs.values():
            if is_inexact(x.dtype):
                memory_of(x).copy_(noise.jittered(memory_of(x)))
    else:
        watch = watch | {"backward": None}
    if kind == "inputs":
        return call.observe(watch)
    call.mode = _Surveyed(noise)
    return call.observe(watch) | {"survey": noise.survey.describe()}


@compat.replacing_flex_attention()
def observe_variant(call: Call, request: Json, watch: Json, draws: Path) -> Json:
    """It changes the call and its inputs, so it belongs in a copy."""
    kind = request["kind"]
    if kind == "draws":
        call.mode = recorder = Draws()
        call.observe(watch)
        torch.save(recorder.results, draws)
        return {"predictions": [], "drew": bool(recorder.results)}
    if kind == "float64":
        return _observe_in_float64(call, watch, draws)
    if kind in ("poisoned", "compiling"):
        with poisoned(0xFF) if kind == "poisoned" else _as_if_compiling():
            return call.observe(watch)
    return _observe_under_noise(call, request, watch)
