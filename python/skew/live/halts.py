"""Halts in a process that is the user's, so that nothing may end it or start it again."""

import contextlib
import functools
import os
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

import torch

from ..channel import Channel
from ..observe import Json
from ..scripts.call import Call, has_touched_gpu
from ..scripts.compile_hook import is_pytorchs_own, past_hook
from ..scripts.forks import fork, wait_for
from ..scripts.halt import Halts
from ..scripts.sites import Site

# A copy can wait for ever for a lock that another thread held when it was made.
_MOST_SECONDS = 600


class Unjudged(Exception):
    """It says why."""


def be_a_quiet_copy() -> None:
    """What the function prints should show once."""
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for descriptor in (1, 2):
        os.dup2(sys.stdout.fileno(), descriptor)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(_MOST_SECONDS)


def _differentiate() -> None:
    with torch.inference_mode(False), torch.enable_grad():
        torch.ones((), requires_grad=True, device="cpu").neg().backward()  # type: ignore[no-untyped-call]


def _differentiate_in_copy() -> int:
    with contextlib.suppress(RuntimeError):
        _differentiate()
        return 0
    return 1


@functools.cache
def can_fork() -> bool:
    """A copy can use no GPU, nor autograd once that has threads. See `hide_gpus` for the rest."""
    if torch.cuda.device_count() > 0:
        return False
    _differentiate()
    return wait_for(fork(_differentiate_in_copy)) == 0


@contextlib.contextmanager
def _compiling_nothing() -> Iterator[None]:
    """But for `torch.cond` and the like, which compile their operands even in eager code."""
    real = torch.compile

    def compile_if_pytorchs(*args: Any, **kwargs: Any) -> Any:
        if not is_pytorchs_own(sys._getframe(1)):
            return real(*args, **kwargs)
        compiled = past_hook(real)(*args, **kwargs)
        return lambda *given, **named: _in_default_stance(compiled, given, named)

    with (
        torch.compiler.set_stance("force_eager"),
        mock.patch.object(torch, "compile", compile_if_pytorchs),
    ):
        yield


def _in_default_stance(function: Any, args: Any, kwargs: Any) -> Any:
    with torch.compiler.set_stance("default"):
        return function(*args, **kwargs)


class LiveHalts(Halts):
    """For one call."""

    def __init__(self, channel: Channel, folder: Path, backward: bool) -> None:
        request = {"compiles": True, "warm": True, "cache": str(folder), "names_backward": backward}
        super().__init__(channel, request | {"in_place": not can_fork(), "gpu": has_touched_gpu()})
        #: What the compiled call returned, or else raised. Empty until it is made.
        self.ending: Json = {}

    def _settings_of(self, site: Site) -> Json:
        return {"options": {}, "notes": [], "dims": "auto", "grad": torch.is_grad_enabled()}

    def _start_again(self, need: Json) -> NoReturn:
        raise Unjudged("an eager run of the call can be neither made in a copy nor undone")

    def _stop(self, code: int) -> NoReturn:
        raise Unjudged("the process that judges it has ended")

    def _go_on(self, call: Call) -> None:
        """The caller still has to make its call."""

    def _note_ending(self, site: Site, call: Call, ending: Json, watch: Json) -> Any:
        """The caller hands it on, once it has the verdict."""

    def call_compiled(self, site: Site, call: Call) -> Json:
        self.ending = super().call_compiled(site, call)
        return self.ending

    def answer(self, site: Site, call: Call, request: Json) -> Json:
        with contextlib.nullcontext() if request["do"] == "compiled" else _compiling_nothing():
            return super().answer(site, call, request)

    def reply_and_leave(self, answer: Callable[[], Json]) -> NoReturn:
        be_a_quiet_copy()
        super().reply_and_leave(answer)
