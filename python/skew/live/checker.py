"""Makes a compiled call as it would be made anyway, and has the oracle judge it."""

import contextlib
import dataclasses
import functools
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import compat
from ..observe import Json
from ..result import Result
from ..scripts.call import Call
from ..scripts.compile_hook import compile_as
from ..scripts.forks import fork, wait_for
from ..scripts.in_place import InPlace, Irreversible
from ..scripts.places import definition_of
from ..scripts.sites import Site
from ..scripts.threads import Turn
from .halts import LiveHalts, Unjudged, be_a_quiet_copy, can_fork
from .judge import Judge

_SAME_NUMBERS = (
    "values were compared in a further call under inductor.fallback_random, so that both sides "
    "draw the same random numbers"
)


def _unjudged(why: str) -> Json:
    return {"verdict": "inconclusive", "unchecked": [f"the results: {why}"]}


def _ending_of(function: Callable[..., Any], args: Any, kwargs: Any) -> Json:
    try:
        return {"value": function(*args, **kwargs)}
    except Exception as error:  # noqa: BLE001
        return {"error": error}


class Checker:
    """It judges one call at a time."""

    def __init__(self) -> None:
        self._judge: Judge | None = None
        self._lock = threading.Lock()
        self._halts: LiveHalts | None = None
        self._thread: threading.Thread | None = None

    def start(self) -> Judge:
        """The judge gets ready while its caller goes on."""
        if self._judge is None or not self._judge.is_usable():
            self._dismiss()
            self._judge = Judge()
            can_fork()
        return self._judge

    def _dismiss(self) -> None:
        if self._judge:
            self._judge.close()
        self._judge = None

    def is_inside_call(self) -> bool:
        return self._thread is threading.current_thread() or self._is_eager_side()

    def _is_eager_side(self) -> bool:
        return self._halts is not None and self._halts.is_eager_side

    def inner_function_of(self, site: Site) -> Any:
        """What a call of it comes to inside another, whose verdict covers it."""
        return site.original if self._is_eager_side() else site.compiled

    def check(self, site: Site, args: Any, kwargs: Any, backward: bool) -> Result:
        """With `backward`, the gradients are compared too."""
        obstacle = compat.why_calls_are_opaque()
        obstacle = "they are made under the profiler" if compat.is_profiling() else obstacle
        if obstacle is None and self._lock.acquire(blocking=False):
            self._thread = threading.current_thread()
            try:
                verdict, ending = self._judge_alone(site, args, kwargs, backward)
            finally:
                self._halts = self._thread = None
                self._lock.release()
        else:
            verdict, ending = _unjudged(obstacle or "another call was being checked"), {}
        ending = ending or _ending_of(site.compiled, args, kwargs)
        known = {field.name for field in dataclasses.fields(Result)}
        return Result(
            **{k: v for k, v in verdict.items() if k in known}, **ending, source=site.source
        )

    def _halt(self, judge: Judge, site: Site, args: Any, kwargs: Any, backward: bool) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self._halts = LiveHalts(judge.channel, Path(folder), backward)
            self._halts.halt(site, args, kwargs, Turn(settle=True))

    def _hear(self, judge: Judge) -> Json:
        if "verdict" not in (verdict := judge.channel.receive()):
            raise Unjudged("the process that judges it has ended")
        return verdict

    def _judge_alone(self, site: Site, args: Any, kwargs: Any, backward: bool) -> tuple[Json, Json]:
        """The verdict, and how the call ended if it was made."""
        judge, verdict = self.start(), None
        try:
            self._halt(judge, site, args, kwargs, backward)
            verdict = self._hear(judge)
        except Exception as error:  # noqa: BLE001  # The call's own error is in its ending.
            is_foreseen = isinstance(error, (Unjudged, ConnectionError))
            why = str(error) if is_foreseen else f"looking at them raised {error!r}"
            return _unjudged(why), self._halts.ending if self._halts else {}
        finally:
            if verdict is None:
                self._dismiss()  # It is in the middle of a call.
        ending = self._halts.ending if self._halts else {}
        if verdict["drew_apart"] and not verdict["severity"] and site.backend == "inductor":
            verdict = self._with_eagers_numbers(judge, site, (args, kwargs, backward)) or verdict
        return verdict, ending

    def _with_eagers_numbers(self, judge: Judge, site: Site, call: Any) -> Json | None:
        """From the state after the call, and without a trace in it."""
        keywords = dict(site.keywords)
        options = compat.mode_options(keywords.pop("mode", None) or "default")
        keywords["options"] = options | (keywords.get("options") or {}) | {"fallback_random": True}

        def again(_: object = None) -> Json:
            compiled = compile_as(site.original, keywords)
            self._halt(judge, dataclasses.replace(site, compiled=compiled), *call)
            return {}

        def again_in_copy() -> None:
            be_a_quiet_copy()
            compat.use_no_other_threads()
            again()

        with contextlib.suppress(Irreversible, Unjudged, ConnectionError):
            if not (made := Call(site.original, *call[:2])).can_be_forked() or not can_fork():
                InPlace(made, False).answer(again, site.set_in_compiling)
            elif wait_for(fork(again_in_copy)) != 0:
                raise Unjudged
            verdict = self._hear(judge)
            return verdict | {"notes": [*verdict["notes"], _SAME_NUMBERS]}
        self._dismiss()
        return None


@functools.cache
def checker() -> Checker:
    return Checker()


def check_once(function: Any, args: Any, kwargs: Any, backward: bool, keywords: Json) -> Result:
    checker().start()
    original = compat.uncompiled(function)
    compiled = compile_as(original, keywords)
    site = Site(0, original, compiled, keywords, keywords["backend"], 0, definition_of(original))
    return checker().check(site, args, kwargs, backward)
