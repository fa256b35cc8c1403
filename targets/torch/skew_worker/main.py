"""Answers requests, a line of JSON each way, on a socket that nothing else writes to."""

import faulthandler
import json
import os
import warnings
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
        from .service import Service

        service = Service(Path(folder), send)
        for line in requests:
            request = json.loads(line)
            send({"done": getattr(service, request.pop("do"))(**request)})
