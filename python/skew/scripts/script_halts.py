"""Halts in a script that skew runs, and may end or start again."""

import os
from pathlib import Path
from typing import Any, NoReturn

import torch

from .. import compat
from ..channel import Channel
from ..observe import Json
from .backend import backend_module
from .call import Call, autocast_now
from .config import Settings
from .forks import leave
from .halt import Halts
from .omissions import Omissions
from .replicas import Errand, Replicas
from .sites import Site


class ScriptHalts(Halts):
    def __init__(
        self,
        channel: Channel,
        request: Json,
        script: Path,
        settings: Settings,
        omissions: Omissions,
        part: Replicas | Errand | None,
    ) -> None:
        super().__init__(channel, request, part)
        self._script, self._settings, self._omissions = script, settings, omissions
        self._process = os.getpid()

    def show_life(self) -> None:
        """So that a script's many calls are not taken for one that hangs."""
        if not self._errand:
            self._channel.send({"alive": True})

    def _start_again(self, need: Json) -> NoReturn:
        self._channel.send({"again": need})
        leave()

    def _stop(self, code: int) -> NoReturn:
        leave(code)

    def _settings_of(self, site: Site) -> Json:
        return self._settings.describe(site.keywords)

    def answer(self, site: Site, call: Call, request: Json) -> Json:
        if request["do"] == "backend":
            backend = compat.lookup_backend(site.backend)
            return {"source": backend_module(backend, self._script, site.line)}
        return super().answer(site, call, request)

    def _go_on(self, call: Call) -> Any:
        return call.run()

    def _note_ending(self, site: Site, call: Call, ending: Json, watch: Json) -> Any:
        if "error" in ending:
            raise ending["error"]
        self._notice_backward(site, call.contents(ending["value"], call.changes()).tensors, watch)
        return ending["value"]

    def _notice_backward(self, site: Site, outputs: list[torch.Tensor], watch: Json) -> None:
        def on_backward(_: Any) -> None:
            context = autocast_now()
            if os.getpid() != self._process:
                return
            if site.number not in self._request["differentiated"]:
                news = {"backward": context, "function": site.number}
                if context != watch["backward"]:
                    self._start_again(news)
                self._request["differentiated"].append(site.number)
                self._channel.send({"alive": True} | news)
            elif context != watch["backward"]:
                self._omissions.add(
                    f"gradients of what line {site.line} compiles: "
                    "the script takes them under more than one autocast"
                )

        for output in outputs:
            if output.grad_fn is not None:
                output.grad_fn.register_prehook(on_backward)
