"""Stands in for torch.compile, and stops at each call of a compiled function for skew's requests.

Every eager run is made in a forked copy of the process as it was before the call. So it sees the
same tensors, Python objects and random state as the compiled run, and leaves no trace in them.
On a GPU, a replica takes the place of the forked copy.
"""

import collections
import functools
import os
import pkgutil
import sys
import threading
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import torch
from torch._dynamo.utils import counters

from .channel import Channel
from .forks import describe_ending, fork, leave, live_as_child, wait_for
from .observe import Json, describe_error
from .reachable import results_in
from .replicas import Errand, Replicas
from .script_backend import backend_module
from .script_call import Call
from .script_config import Settings
from .trace_call import trace_call
from .variants import variant

# A benchmark's loop would otherwise take for ever.
_MOST_CALLS_ALIKE = 8
_MOST_CALLS = 200
# The exit code of a copy that has replied; the code under test may exit with 0 by itself.
_ANSWERED = 71


@dataclass(frozen=True)
class Site:
    """One use of torch.compile."""

    number: int
    original: Any
    compiled: Callable[..., Any]
    keywords: Json
    backend: Any
    line: int


def _is_pytorchs_own(caller: types.FrameType) -> bool:
    """`torch.cond` and others compile their operands even in eager code."""
    module = caller.f_globals.get("__name__", "")
    return module.startswith("torch.") and module not in (
        "torch.nn.modules.module",
        "torch.compiler",
    )


def _describe_backend(backend: Any) -> Json:
    function = torch._dynamo.lookup_backend(backend) if backend != "inductor" else torch.compile
    is_known = isinstance(backend, str) and (
        backend == "inductor" or str(getattr(function, "__module__", "")).startswith("torch.")
    )
    name = backend if isinstance(backend, str) else getattr(backend, "__name__", None)
    return {"backend": name or type(backend).__name__, "own_backend": not is_known}


class Interceptor:
    def __init__(
        self,
        channel: Channel,
        request: Json,
        script: Path,
        cache: str,
        part: Replicas | Errand | None,
    ) -> None:
        """On a GPU, `part` makes this the original that has replicas, or one of those."""
        self._replicas = part if isinstance(part, Replicas) else None
        self._errand = part if isinstance(part, Errand) else None
        self._channel, self._request, self._script, self._cache = channel, request, script, cache
        self._settings = Settings()
        self._process = os.getpid()
        self._compile, self._optimize = torch.compile, torch._dynamo.optimize
        self._sites = 0
        self._seen: collections.Counter[str] = collections.Counter()
        self._unchecked = 0
        self._in_call = False
        torch.compile = self._intercept_compile
        torch._dynamo.optimize = self._intercept_optimize

    def is_between_calls(self) -> bool:
        return bool(self._seen) and not self._in_call

    def tally(self) -> Json:
        return {"functions": self._sites, "unchecked": self._unchecked}

    def _start_again(self, need: str) -> NoReturn:
        self._channel.send({"again": need})
        leave()

    def _intercept_optimize(self, *args: Any, **keywords: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] == "torch":
            return self._optimize(*args, **keywords)
        keywords["fullgraph"] = keywords.pop("nopython", False)
        keywords |= dict(zip(["backend"], args, strict=False))
        return functools.partial(self._intercept_compile, **keywords)

    def _intercept_compile(self, model: Any = None, **keywords: Any) -> Any:
        if model is None:
            return functools.partial(self._intercept_compile, **keywords)
        caller = sys._getframe(1)
        if _is_pytorchs_own(caller) or keywords.get("disable") or isinstance(model, type):
            return self._compile(model, **keywords)
        while caller.f_back and caller.f_code.co_filename != str(self._script):
            caller = caller.f_back
        self._settings.follow_environment()
        keywords = self._overridden(keywords)
        # torch.compile takes entries out of the options.
        given = (
            keywords | {"options": dict(keywords["options"])} if "options" in keywords else keywords
        )
        result: Any = self._compile(model, **given)
        is_module = isinstance(result, torch.nn.Module)
        compiled = result.forward if is_module else result
        site = Site(self._sites, model, compiled, keywords, keywords["backend"], caller.f_lineno)
        self._sites += 1

        @functools.wraps(compiled)
        def intercepted(*args: Any, **kwargs: Any) -> Any:
            if torch.compiler.is_dynamo_compiling():
                return model(*args, **kwargs)
            return self._on_call(site, args, kwargs)

        vars(intercepted)["skew_original"] = model
        if not is_module:
            return intercepted
        vars(result)["forward"] = intercepted
        return result

    def _overridden(self, keywords: Json) -> Json:
        """With skew's choice of backend, if it has made one, and without the options it sets."""
        keywords = {name: value for name, value in keywords.items() if value is not None}
        keywords.setdefault("backend", "inductor")
        if (target := self._request["backend"]) and target != keywords["backend"]:
            keywords = {k: v for k, v in keywords.items() if k not in ("mode", "options")}
            keywords["backend"] = pkgutil.resolve_name(target) if ":" in target else target
        if self._request["options"] and keywords["backend"] == "inductor":
            options = dict(torch._inductor.list_mode_options(keywords.pop("mode", "default")))
            options |= keywords.get("options", {})
            for name, value in self._request["options"].items():
                options[name] = (
                    self._settings.defaults["inductor"][name] if value is None else value
                )
            keywords["options"] = options
        return keywords

    def _is_due(self, site: Site, args: Any, kwargs: Any) -> bool:
        if torch._C._functorch.peek_interpreter_stack() or torch._C._get_tracing_state():
            return False
        kinds = [
            (x.dtype, x.shape, x.requires_grad) if isinstance(x, torch.Tensor) else x
            for _, x in results_in("", (args, kwargs))
        ]
        modes = (torch.is_grad_enabled(), getattr(site.original, "training", None))
        key = repr((site.number, kinds, modes))
        if self._seen[key] >= _MOST_CALLS_ALIKE or self._seen.total() >= _MOST_CALLS:
            return False
        self._seen[key] += 1
        return True

    def _on_call(self, site: Site, args: Any, kwargs: Any) -> Any:
        is_copy = os.getpid() != self._process
        compiles = self._errand.request["do"] == "compiled" if self._errand else not is_copy
        function = site.compiled if self._request["compiles"] and compiles else site.original
        if self._in_call or is_copy:
            return function(*args, **kwargs)
        in_main_thread = threading.current_thread() is threading.main_thread()
        if not in_main_thread or not self._is_due(site, args, kwargs):
            self._unchecked += 1
            return function(*args, **kwargs)
        if self._request["compiles"] and site.backend == "inductor" and not self._request["warm"]:
            self._start_again("inductor")
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = self._cache
        call = Call(site.original, args, kwargs)
        self._in_call = True
        try:
            if self._errand:
                return self._run_errand(self._errand, site, call, function)
            if self._replicas:
                self._replicas.halt_at(self._seen.total(), call)
            facts = {"function": site.number, "line": site.line, "inputs": list(call.inputs)}
            facts |= _describe_backend(site.backend) | self._settings.describe(site.keywords)
            self._channel.send({"call": facts})
            request = self._serve(site, call)
            if request["do"] == "stop":
                leave()
            return (
                self._run_compiled(site, call, request)
                if request["do"] == "compiled"
                else call.run()
            )
        finally:
            self._in_call = False

    def _run_errand(self, errand: Errand, site: Site, call: Call, function: Any) -> Any:
        if self._seen.total() < errand.call:
            return call.run(function)
        if not errand.restore(call):
            sys.stderr.write("The script does not repeat itself: this call has other inputs now.")
            leave(1)
        self._reply_and_leave(functools.partial(self._answer, site, call, errand.request))

    def _answer(self, site: Site, call: Call, request: Json) -> Json:
        if request["do"] == "trace":
            return trace_call(call, request["way"], request["most_elements"])
        if request["do"] == "backend":
            backend = torch._dynamo.lookup_backend(site.backend)
            return {"source": backend_module(backend, self._script, site.line)}
        if request["do"] == "compiled":
            before = call.fingerprints()
            seen: Json = request["seen"]
            return call.describe(call.run(site.compiled), before, request["watch"]) | seen
        if request["variant"]:
            call.mode = variant(request["variant"], list(call.inputs.values()))
        return call.observe_eagerly(request["watch"], notice_writes=not request["variant"])

    def _reply_and_leave(self, answer: Callable[[], Json]) -> NoReturn:
        # OpenMP's threads do not survive a fork.
        torch.set_num_threads(1)
        live_as_child(lambda: self._reply(answer))

    def _reply(self, answer: Callable[[], Json]) -> int:
        self._channel.send(answer())
        return _ANSWERED

    def _reply_from_copy(self, request: Json, answer: Callable[[], Json]) -> None:
        if self._replicas:
            code = self._replicas.answer(request)
        else:
            code = wait_for(fork(lambda: self._reply_and_leave(answer)))
        if code != _ANSWERED:
            self._channel.send(describe_ending(code))

    def _serve(self, site: Site, call: Call) -> Json:
        """Answers the requests that leave this process as it is, and returns the first other."""
        while (request := self._channel.receive())["do"] in ("eager", "trace", "backend"):
            self._reply_from_copy(request, functools.partial(self._answer, site, call, request))
        return request

    def _keep_state(self, site: Site, call: Call) -> Callable[[], int]:
        """The result answers, from the state before the call, what the oracle asks afterwards."""

        def serve() -> int:
            return int(self._serve(site, call)["do"] == "stop")

        if self._replicas:
            return serve
        wait_end, wake_end = os.pipe()
        keeper = fork(lambda: serve() if os.read(wait_end, 1) else 0)

        def wake() -> int:
            os.write(wake_end, b"!")
            os.close(wait_end)
            os.close(wake_end)
            return wait_for(keeper)

        return wake

    def _run_compiled(self, site: Site, call: Call, request: Json) -> Any:
        serve_further = self._keep_state(site, call)
        before = call.fingerprints()
        graphs = counters["stats"]["unique_graphs"]
        result, raised = None, None
        try:
            result = call.run(site.compiled)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            raised = error
        counts = {"graphs": max(counters["stats"]["unique_graphs"] - graphs, 0)}
        if raised is not None:
            self._channel.send({"error": describe_error(raised)} | counts)
        elif request["watch"]["backward"]:
            # The script still needs the autograd graph for its own backward pass.
            self._reply_from_copy(
                request | {"seen": counts},
                lambda: call.describe(result, before, request["watch"]) | counts,
            )
        else:
            self._channel.send(call.describe(result, before, request["watch"]) | counts)
        if code := serve_further():
            leave(0 if code == 1 else code)
        if raised is not None:
            raise raised
        if not request["watch"]["backward"]:
            self._notice_backward(result)
        return result

    def _notice_backward(self, result: Any) -> None:
        def on_backward(_: Any) -> None:
            if os.getpid() == self._process and not self._in_call:
                self._start_again("backward")

        for _, output in results_in("", result):
            if isinstance(output, torch.Tensor) and output.grad_fn is not None:
                output.grad_fn.register_prehook(on_backward)
