"""Stops a script at a call of a compiled function, and answers skew's requests about that call.

Every eager run is made in a forked copy of the process as it was before the call. So it sees the
same tensors, Python objects and random state as the compiled run, and leaves no trace in them.
On a GPU, and wherever a copy would leave a trace after all, the run is made in place and
undone, or else by a replica.
"""

import abc
import contextlib
import functools
import os
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import torch

from .. import compat
from ..channel import Channel
from ..observe import Json, describe_error
from .call import Call
from .forks import describe_ending, fork, leave, live_as_child, wait_for
from .in_place import InPlace, Irreversible
from .replicas import Errand, Replicas
from .reruns import observe_variant
from .sites import AOTI, EXPORT, Site
from .threads import Turn, on_one_thread, on_threads_again
from .trace_call import trace_call

# The exit code of a copy that has replied; the code under test may exit with 0 by itself.
_ANSWERED = 71


def _describe_backend(backend: Any) -> Json:
    if backend in (EXPORT, AOTI):
        return {"backend": backend, "own_backend": False, "ahead_of_time": True}
    function = compat.lookup_backend(backend) if backend != "inductor" else torch.compile
    is_known = isinstance(backend, str) and (
        backend == "inductor" or str(getattr(function, "__module__", "")).startswith("torch.")
    )
    name = backend if isinstance(backend, str) else getattr(backend, "__name__", None)
    return {
        "backend": name or type(backend).__name__,
        "own_backend": not is_known,
        "ahead_of_time": False,
    }


def _may_have_gradients(call: Call) -> bool:
    return any(x.requires_grad for x in call.inputs.values())


def _noting_changes_in_compiling(site: Site, call: Call) -> compat.Context:
    marks: list[dict[str, object]] = []

    def start(_: Any) -> None:
        marks.append(call.marks())

    def end(_: Any) -> None:
        site.set_in_compiling.update(call.changes(marks.pop(), tensors=False))

    return compat.around_compilations(start, end)


class Halts(abc.ABC):
    def __init__(
        self, channel: Channel, request: Json, part: Replicas | Errand | None = None
    ) -> None:
        self._replicas = part if isinstance(part, Replicas) else None
        self._errand = part if isinstance(part, Errand) else None
        self._in_place: InPlace | None = None  # For the call at which it has halted.
        self._channel, self._request = channel, request
        self.count = 0
        # Compiled functions that the call itself calls then run eagerly too.
        self.is_eager_side = False

    @abc.abstractmethod
    def _settings_of(self, site: Site) -> Json: ...

    @abc.abstractmethod
    def _start_again(self, need: Json) -> NoReturn: ...

    @abc.abstractmethod
    def _stop(self, code: int) -> NoReturn:
        """skew has gone, or wants no more."""

    @abc.abstractmethod
    def _go_on(self, call: Call) -> Any:
        """skew has not asked for the compiled call."""

    @abc.abstractmethod
    def _note_ending(self, site: Site, call: Call, ending: Json, watch: Json) -> Any:
        """skew has judged the compiled call, which has a `value` or an `error`."""

    def halt(self, site: Site, args: Any, kwargs: Any, turn: Turn) -> Any:
        """Returns the result that the script goes on with."""
        self.count += 1
        if self._errand and self.count < self._errand.call:
            # Only the compiled side needs what earlier calls have left in the compiler.
            compiles = self._errand.request["do"] == "compiled"
            self.is_eager_side = not compiles
            return (site.compiled if compiles else site.original)(*args, **kwargs)
        builds = self._request["compiles"] and site.backend in ("inductor", AOTI)
        if builds and not self._request["warm"]:
            self._start_again({"inductor": True})
        if self._errand:
            self._run_errand(self._errand, site, args, kwargs)
        call = Call(site.original, args, kwargs)
        if self._replicas:
            self._replicas.halt_at(self.count, call)
        elif self._request["in_place"] or not call.can_be_forked():
            with self._or_with_replicas():
                if turn.has_company():
                    raise Irreversible
                self._in_place = InPlace(call, self._request["gpu"])
        try:
            return self._stay(site, call, turn)
        finally:
            self._in_place = None

    @contextlib.contextmanager
    def _or_with_replicas(self) -> Iterator[None]:
        try:
            yield
        except Irreversible:
            self._start_again({"replicas": True})

    def _stay(self, site: Site, call: Call, turn: Turn) -> Any:
        if self._request["compiles"]:
            call.take_fingerprints()  # Once, for all copies.
        facts = {"function": site.number, "line": site.line, "inputs": list(call.inputs)}
        facts |= {"source": site.source, "may_decline": site.may_decline}
        facts |= {"names_backward": self._request["names_backward"]}
        facts |= _describe_backend(site.backend) | self._settings_of(site)
        self._channel.send({"call": facts})
        request = self._serve(site, call)
        if request["do"] == "stop":
            self._stop(0)
        if request["do"] == "compiled":
            return self._run_compiled(site, call, request, turn)
        return self._go_on(call)

    def _run_errand(self, errand: Errand, site: Site, args: Any, kwargs: Any) -> NoReturn:
        if not errand.restore(Call(site.original, args, kwargs)):
            os.write(2, b"The script does not repeat itself: this call has other inputs now.")
            leave(1)
        call = Call(site.original, args, kwargs)
        self.reply_and_leave(functools.partial(self.answer, site, call, errand.request))

    def answer(self, site: Site, call: Call, request: Json) -> Json:
        if request["do"] == "compiled":
            call.take_fingerprints()
            result = call.run(site.compiled)
            seen: Json = request["seen"]
            return call.describe(result, request["watch"], request["ignored"]) | seen
        self.is_eager_side = True
        if request["do"] == "trace":
            return trace_call(call, request["way"], request["most_elements"])
        if request["variant"]:
            draws = Path(self._request["cache"]) / f"draws-{self.count}"
            return observe_variant(call, request["variant"], request["watch"], draws)
        return call.observe(request["watch"])

    def reply_and_leave(self, answer: Callable[[], Json]) -> NoReturn:
        on_one_thread()
        live_as_child(lambda: self._reply(answer))

    def _reply(self, answer: Callable[[], Json]) -> int:
        self._channel.send(answer())
        return _ANSWERED

    def _reply_in_place(self, in_place: InPlace, site: Site, request: Json) -> None:
        with self._or_with_replicas():
            if request["do"] == "compiled" and compat.replays_cuda_graphs(site.keywords):
                raise Irreversible
            work = functools.partial(self.answer, site, request=request)
            reply = in_place.answer(work, site.set_in_compiling)
        self.is_eager_side = False
        self._channel.send(reply)

    def _reply_from_copy(self, site: Site, request: Json, answer: Callable[[], Json]) -> None:
        """Only a forked copy can use `answer`. The others make the call anew."""
        if self._in_place:
            self._reply_in_place(self._in_place, site, request)
            return
        if self._replicas:
            code = self._replicas.answer(request)
        else:
            code = wait_for(fork(lambda: self.reply_and_leave(answer)))
        if code != _ANSWERED:
            self._channel.send(describe_ending(code))

    def _serve(self, site: Site, call: Call) -> Json:
        """Answers the requests that leave this process as it is, and returns the first other."""
        while (request := self._channel.receive())["do"] in ("eager", "trace", "backend"):
            answer = functools.partial(self.answer, site, call, request)
            self._reply_from_copy(site, request, answer)
        return request

    @contextlib.contextmanager
    def _keeping_state(self, site: Site, call: Call) -> Iterator[None]:
        """At its end, what the oracle asks further is answered from the state at its beginning."""

        def serve() -> int:
            return int(self._serve(site, call)["do"] == "stop")

        def serve_when_woken() -> int:
            os.close(wake_end)
            return serve() if os.read(wait_end, 1) else 0

        if self._replicas or self._in_place:
            yield
            code = serve()
        else:
            wait_end, wake_end = os.pipe()
            keeper = fork(serve_when_woken)
            try:
                yield
                os.write(wake_end, b"!")
                code = wait_for(keeper)
            except BaseException:
                os.kill(keeper, signal.SIGKILL)
                wait_for(keeper)
                raise
            finally:
                os.close(wait_end)
                os.close(wake_end)
        if code:
            self._stop(0 if code == 1 else code)

    def call_compiled(self, site: Site, call: Call) -> Json:
        try:
            with _noting_changes_in_compiling(site, call):
                return {"value": call.run(site.compiled)}
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return {"error": error}

    def _run_compiled(self, site: Site, call: Call, request: Json, turn: Turn) -> Any:
        watch = request["watch"]
        with self._keeping_state(site, call):
            call.take_fingerprints()
            with compat.counting_graphs() as graphs:
                ending = self.call_compiled(site, call)
            seen = {
                "graphs": graphs(),
                "raced": turn.others_have_run(),
                "inductor": compat.has_inductor_run(),
            }
            ignored = sorted(site.set_in_compiling)
            describe = functools.partial(call.describe, ending.get("value"), watch, ignored)
            if "error" in ending:
                self._channel.send({"error": describe_error(ending["error"])} | seen)
            elif watch["backward"] is None or not _may_have_gradients(call):
                self._channel.send(describe() | seen)
            else:
                # The script still needs the autograd graph for its own backward pass.
                self._reply_from_copy(
                    site,
                    request | {"seen": seen, "ignored": ignored},
                    lambda: on_threads_again(describe) | seen,
                )
        return self._note_ending(site, call, ending, watch)
