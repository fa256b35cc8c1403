"""Answers skew's requests, one after another."""

import faulthandler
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
    from . import compat
    from .cases.service import Service
    from .gpus import hide_gpus
    from .scripts.pristine import Pristine
    from .scripts.run import run_script
    from .source.requests import answer
    from .switches import switch_off

    # Now, so that forked scripts have it, and before Service moves the temporary folder.
    compat.import_inductor()
    pristine = Pristine()
    warnings.simplefilter("ignore")
    service = Service(Path(folder), channel.send)
    switches: dict[str, object] = {}
    others: dict[str, Callable[..., object]] = {
        "script": lambda **script: run_script(
            channel, Path(folder), pristine, script | {"switches": switches}
        ),
        "hide_gpus": hide_gpus,
        "source": answer,
        "switch_off": switch_off,
    }
    while (name := (request := channel.receive()).pop("do")) != "stop":
        if name == "switch_off":
            switches.update(request)
        channel.send({"done": (others.get(name) or getattr(service, name))(**request)})
