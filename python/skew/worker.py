"""Answers skew's requests, one after another."""

import faulthandler
import gc
import warnings
from collections.abc import Callable
from pathlib import Path

import torch

from .channel import Channel


def main(folder: str) -> None:
    faulthandler.enable()
    channel = Channel()
    # Before anything is imported that an old PyTorch lacks, so that skew can name the cause.
    channel.send({"version": str(torch.__version__)})
    from .cases.contexts import serve_in_copies
    from .cases.service import Service
    from .compat import inductor
    from .gpus import hide_gpus
    from .scripts.pristine import Pristine
    from .scripts.run import run_script
    from .source.requests import answer
    from .switches import switch_off

    # Now, so that forked scripts have it, and before Service moves the temporary folder.
    inductor.import_inductor()
    pristine = Pristine()
    warnings.simplefilter("ignore")
    service = Service(Path(folder), channel.send)
    gc.enable()
    switches: dict[str, object] = {}

    def serve(last: str) -> str:
        while (name := (request := channel.receive()).pop("do")) not in ("stop", last):
            if name == "switch_off":
                switches.update(request)
            channel.send({"done": (others.get(name) or getattr(service, name))(**request)})
        return str(name)

    def serve_with_context() -> bool:
        channel.send({"done": True})
        return serve("renew_context") != "stop"

    def open_context() -> None:
        service.prepare_for_gpu()
        serve_in_copies(serve_with_context)

    others: dict[str, Callable[..., object]] = {
        "script": lambda **script: run_script(
            channel, Path(folder), pristine, script | {"switches": switches}
        ),
        "hide_gpus": hide_gpus,
        "open_context": open_context,
        "renew_context": lambda: False,
        "source": answer,
        "switch_off": switch_off,
    }
    serve("stop")
