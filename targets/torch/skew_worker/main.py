"""Answers requests, a line of JSON each way, on a socket that nothing else writes to."""

import faulthandler
import json
import os
import warnings
from collections.abc import Callable
from pathlib import Path

import torch

CHANNEL = 3


def main(folder: str) -> None:
    faulthandler.enable()
    warnings.simplefilter("ignore")
    os.set_inheritable(CHANNEL, False)
    with open(CHANNEL, "rb") as requests, open(os.dup(CHANNEL), "wb") as replies:

        def send(reply: object) -> None:
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()

        # Before anything is imported that an old PyTorch lacks, so that skew can name the cause.
        send({"version": str(torch.__version__)})
        from .intercept import Channel
        from .script import run_script
        from .service import Service
        from .switches import switch_off

        service = Service(Path(folder), send)
        channel = Channel(send, lambda: json.loads(requests.readline()))
        others: dict[str, Callable[..., object]] = {
            "script": lambda **request: run_script(channel, Path(folder), request),
            "switch_off": switch_off,
        }
        for line in requests:
            request = json.loads(line)
            name = request.pop("do")
            send({"done": (others.get(name) or getattr(service, name))(**request)})
