"""The socket to skew: a line of JSON each way, and nothing else writes to it."""

import json
import os
from dataclasses import dataclass
from typing import Any, BinaryIO

DESCRIPTOR = 3


@dataclass(frozen=True)
class Channel:
    requests: BinaryIO
    replies: BinaryIO

    @staticmethod
    def open() -> "Channel":
        os.set_inheritable(DESCRIPTOR, False)
        return Channel(os.fdopen(DESCRIPTOR, "rb"), os.fdopen(os.dup(DESCRIPTOR), "wb"))

    def send(self, reply: dict[str, Any]) -> None:
        self.replies.write(json.dumps(reply).encode() + b"\n")
        self.replies.flush()

    def receive(self) -> dict[str, Any]:
        """Once skew has gone, the request is to stop."""
        request: dict[str, Any] = json.loads(self.requests.readline() or '{"do": "stop"}')
        return request
