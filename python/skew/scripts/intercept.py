"""Decides what becomes of each call that a script makes of a compiled function."""

import collections
import contextlib
import dataclasses
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any, NoReturn

from .. import compat
from ..channel import Channel
from ..observe import Json
from .call import Call
from .compile_hook import CompileHook, compile_as
from .config import Settings
from .exports import Exports
from .forks import leave
from .omissions import Omissions
from .pieces import make_piece
from .places import note_where_modules_are_made
from .replicas import Errand, Replicas
from .script_halts import ScriptHalts
from .sites import Site
from .steps import record_steps
from .threads import Turns


class Interceptor:
    def __init__(
        self,
        channel: Channel,
        request: Json,
        script: Path,
        omissions: Omissions,
        part: Replicas | Errand | None,
    ) -> None:
        """On a GPU, `part` makes this the original that has replicas, or one of those."""
        self._channel, self._request, self._script = channel, request, script
        self._omissions = omissions
        self._settings = Settings()
        self._turns = Turns()
        self._halts = ScriptHalts(channel, request, script, self._settings, omissions, part)
        self._process = os.getpid()
        self._sites = 0
        self._calls = 0
        self._calls_by_site: collections.Counter[int] = collections.Counter()
        self._is_in_eager_call = False
        if request["piece"] or not request["compiles"]:
            note_where_modules_are_made()
        Exports(self, omissions)
        CompileHook(self, omissions)

    def is_between_calls(self) -> bool:
        return self._calls > 0 and not self._turns.is_inside_call()

    def is_inside_call(self) -> bool:
        return self._turns.is_inside_call()

    def tally(self) -> Json:
        return {"functions": self._sites, "calls": self._calls}

    def new_site(self, original: Any, compiled: Any, backend: Any, source: str) -> Site:
        self._settings.follow_environment()
        caller = sys._getframe()
        while caller.f_back and caller.f_code.co_filename != str(self._script):
            caller = caller.f_back
        self._sites += 1
        return Site(self._sites - 1, original, compiled, {}, backend, caller.f_lineno, source)

    def keywords_for(self, keywords: Json) -> Json:
        """With skew's choice of backend, if it has made one, and without the options it sets."""
        self._settings.follow_environment()
        if (target := self._request["backend"]) and target != keywords["backend"]:
            keywords = {k: v for k, v in keywords.items() if k not in ("mode", "options")}
            keywords["backend"] = pkgutil.resolve_name(target) if ":" in target else target
        forced = self._request["options"] | (
            {"fallback_random": True} if self._request["eager_numbers"] else {}
        )
        if forced and keywords["backend"] == "inductor":
            options = compat.mode_options(keywords.pop("mode", "default"))
            options |= keywords.get("options", {})
            for name, value in forced.items():
                options[name] = (
                    self._settings.defaults["inductor"][name] if value is None else value
                )
            keywords["options"] = options
        return keywords

    def _obstacle(self) -> str | None:
        """Why this call cannot be checked."""
        if os.getpid() != self._process:
            return "they are made in another process"
        if why := compat.why_calls_are_opaque():
            return why
        if self._halts.count >= self._request["most_calls"]:
            return f"only the first {self._request['most_calls']} of a script are checked"
        return None

    def _end_with_piece(self, site: Site, call: Call, piece: Json) -> NoReturn:
        """Without any steps, it lists them all."""
        steps = []
        if piece["steps"]:
            function, inputs = make_piece(call, piece["steps"], piece["apart"])
            compiled = compile_as(function, site.keywords)
            with contextlib.suppress(Exception):  # skew has been told of it.
                self._check(
                    dataclasses.replace(site, original=function, compiled=compiled), inputs, {}
                )
        else:
            steps = [{"name": x.name, "kind": x.kind} | x.place for x in record_steps(call).steps]
        ending = {"complaints": [], "unchecked": [], "steps": steps}
        self._channel.send(ending | self.tally())
        leave()

    def on_call(self, site: Site, args: Any, kwargs: Any) -> Any:
        if not (piece := self._request["piece"]):
            return self._check(site, args, kwargs)
        if self._is_in_eager_call:
            return site.original(*args, **kwargs)
        position = [site.number, self._calls_by_site[site.number]]
        self._calls_by_site[site.number] += 1
        self._is_in_eager_call = True
        try:
            if position == [piece["function"], piece["call"]]:
                self._end_with_piece(site, Call(site.original, args, kwargs), piece)
            self._halts.show_life()
            return site.original(*args, **kwargs)
        finally:
            self._is_in_eager_call = False

    def _check(self, site: Site, args: Any, kwargs: Any) -> Any:
        compiles = self._request["compiles"] and not self._halts.is_eager_side
        function = site.compiled if compiles else site.original
        if self._turns.is_inside_call():
            return function(*args, **kwargs)
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = self._request["cache"]
        obstacle = self._obstacle()
        with self._turns.taking(settle=obstacle is None and self._request["halts"]) as turn:
            self._calls += 1
            if obstacle is None and self._request["halts"]:
                return self._halts.halt(site, args, kwargs, turn)
            if obstacle is not None:
                self._omissions.add(f"calls of what line {site.line} compiles: {obstacle}")
            if os.getpid() == self._process:
                self._halts.show_life()
            return function(*args, **kwargs)
