"""Checks every compiled call of this process, for the pytest plugin."""

import dataclasses
import itertools
import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

import torch

from ..result import Result
from ..scripts.compile_hook import CompileHook
from ..scripts.exports import Exports
from ..scripts.omissions import Omissions
from ..scripts.places import users_line
from ..scripts.reachable import is_installed, reachable
from ..scripts.sites import AOTI, EXPORT, Site
from .bundle import Bundle
from .checker import checker

_MOST_CALLS = 2000


@dataclasses.dataclass
class Sighting:
    result: Result  # Without what the call returned.
    line: str  # That made the call.
    presumed: bool  # Its gradients were compared, though nothing has asked for them yet.
    bundle: Bundle | None = None


def _callers_name_backward() -> bool:
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe(1)))
    own = (code for code in codes if not is_installed(code.co_filename))
    return any({"backward", "grad", "gradcheck"} & set(code.co_names) for code in own)


class Watch:
    def __init__(self, keeps_calls: bool) -> None:
        """With `keeps_calls`, a call that fails can be reduced."""
        self._folder = tempfile.TemporaryDirectory()
        self._omissions = Omissions(Path(self._folder.name))
        self._keeps_calls, self._process = keeps_calls, os.getpid()
        self._numbers = itertools.count()
        self._differentiated: set[int] = set()
        self._bundles: dict[int, Bundle] = {}
        self._sightings: list[Sighting] = []
        #: Whether calls are checked, and else why not. For None, nobody need be told.
        self.paused: str | None | bool = "they are made outside any test"
        checker().start()
        self._omissions.watch(self.is_inside_call)
        Exports(self, self._omissions)
        CompileHook(self, self._omissions)

    def take(self) -> tuple[list[Sighting], list[str]]:
        """The calls since it was last asked, and what else went unchecked."""
        sightings, self._sightings = self._sightings, []
        self._bundles.clear()
        return sightings, self._omissions.take()

    def is_inside_call(self) -> bool:
        return checker().is_inside_call()

    def new_site(self, original: Any, compiled: Any, backend: Any, source: str) -> Site:
        return Site(next(self._numbers), original, compiled, {}, backend, 0, source)

    def keywords_for(self, keywords: dict[str, Any]) -> dict[str, Any]:
        return keywords

    def _obstacle(self) -> str | None | bool:
        if os.getpid() != self._process:
            return "they are made in another process"
        if len(self._sightings) >= _MOST_CALLS:
            return f"only the first {_MOST_CALLS} of a test are checked"
        return self.paused

    def on_call(self, site: Site, args: Any, kwargs: Any) -> Any:
        __tracebackhide__ = True
        if self.is_inside_call():
            return checker().inner_function_of(site)(*args, **kwargs)
        if (obstacle := self._obstacle()) is not False:
            if obstacle:
                self._omissions.add(f"calls of the function at {site.source}: {obstacle}")
            return site.compiled(*args, **kwargs)
        is_known = site.number in self._differentiated
        backward = torch.is_grad_enabled() and (is_known or _callers_name_backward())
        bundle = self._kept(site, args, kwargs, backward)
        result = checker().check(site, args, kwargs, backward)
        sighting = Sighting(dataclasses.replace(result, value=None), users_line(), backward, bundle)
        self._sightings.append(sighting)
        if result.severity:
            self._bundles.pop(site.number, None)  # So that it ends with this call.
        if result.error is not None:
            sighting.result = dataclasses.replace(sighting.result, error=Exception())
            raise result.error
        self._notice_backward(site, sighting, result.value)
        return result.value

    def _kept(self, site: Site, args: Any, kwargs: Any, backward: bool) -> Bundle | None:
        if not self._keeps_calls or site.backend in (EXPORT, AOTI):
            return None
        bundle = self._bundles.setdefault(site.number, Bundle(site.original, site.keywords))
        bundle.add_call(args, kwargs, backward)
        return bundle

    def _notice_backward(self, site: Site, sighting: Sighting, value: Any) -> None:
        was_compared = sighting.presumed

        def on_backward(_: Any) -> None:
            if os.getpid() == self._process and not self.is_inside_call():
                self._differentiated.add(site.number)
                sighting.presumed = False
                if not was_compared:
                    self._omissions.add(
                        f"gradients of the function at {site.source}: "
                        "nothing foretold its first backward pass"
                    )

        for output in reachable([("result", value)]).values():
            if isinstance(output, torch.Tensor) and output.grad_fn is not None:
                output.grad_fn.register_prehook(on_backward)
