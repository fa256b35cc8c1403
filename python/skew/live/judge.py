"""The process that holds the oracle. targets/script/live.cpp is its side."""

import atexit
import os
import socket
import subprocess

from ..channel import Channel
from ..program import launch


class Judge:
    def __init__(self) -> None:
        program, variables = launch()
        near, far = socket.socketpair()
        with far:
            # In a session of its own, so that Ctrl-C reaches only the caller.
            self._process = subprocess.Popen(
                [program, "judge", str(far.fileno())],
                env=variables,
                pass_fds=[far.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.channel = Channel(near.detach())
        self._owner = os.getpid()
        atexit.register(self.close)

    def is_usable(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    def close(self) -> None:
        atexit.unregister(self.close)
        self.channel.close()
        if self._owner == os.getpid():
            self._process.kill()
            self._process.wait()
