"""The socket to skew. base/process/channel.h is its other end, and describes a frame."""

import ctypes
import json
import os
import socket
import struct
from typing import Any

DESCRIPTOR = 3

_HEADER = struct.Struct("=3s?I")
_MARK = b"skw"
_MFD_CLOEXEC = 1
# Python has this call only if it was built against a recent glibc.
_memfd_create = ctypes.CDLL(None, use_errno=True).memfd_create


def encode(message: object) -> tuple[bytes, list[bytes]]:
    """JSON, in which any `bytes` is its offset and size among the attached ones."""
    attached: list[bytes] = []
    size = 0

    def attach(content: object) -> tuple[int, int]:
        nonlocal size
        if not isinstance(content, bytes):
            raise TypeError(f"a message cannot hold a {type(content).__name__}")
        attached.append(content)
        size += len(content)
        return size - len(content), len(content)

    return json.dumps(message, default=attach).encode(), attached


class Channel:
    def __init__(self, descriptor: int = DESCRIPTOR) -> None:
        os.set_inheritable(descriptor, False)
        self._socket = socket.socket(fileno=descriptor)
        self._socket.setblocking(True)

    def close(self) -> None:
        self._socket.close()

    def send(self, message: dict[str, Any]) -> None:
        text, attached = encode(message)
        has_file = any(attached)
        frame = _HEADER.pack(_MARK, has_file, len(text)) + text
        sent = 0
        if has_file:
            with open(_memfd_create(b"skew", _MFD_CLOEXEC), "wb") as file:
                file.writelines(attached)
                file.flush()
                sent = socket.send_fds(self._socket, [frame], [file.fileno()])
        if sent < len(frame):
            self._socket.sendall(frame[sent:])

    def receive(self) -> dict[str, Any]:
        """Once skew has gone, the request is to stop."""
        try:
            request: dict[str, Any] = json.loads(self._read(_HEADER.unpack(self._read(8))[2]))
        except (EOFError, ConnectionError):
            return {"do": "stop"}
        return request

    def _read(self, size: int) -> bytearray:
        """Never ahead, since forked copies of this process take turns at reading."""
        content = bytearray()
        while len(content) < size:
            if not (part := self._socket.recv(size - len(content))):
                raise EOFError
            content += part
        return content
