"""A GPU's context belongs to a forked copy of the worker, so that losing it costs only that."""

import ctypes
import os
import signal
from collections.abc import Callable

import torch

from ..scripts import forks

_WANTS_ANOTHER = 71
_CANNOT_START = 72


def _open_context() -> None:
    """The jobs take turns on the GPU, and one that spins while it waits keeps a processor busy."""
    torch.cuda.init()  # type: ignore[no-untyped-call]
    if torch.version.cuda:
        blocking_sync = 4
        ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxSetFlags_v2(0, blocking_sync)


def serve_in_copies(serve: Callable[[], bool]) -> None:
    """`serve` says whether a further copy is wanted. This process shares the last one's fate.

    It returns only if something, a prelude say, has started CUDA here, so that no copy can.
    """

    def live() -> int:
        try:
            _open_context()
        except RuntimeError:
            return _CANNOT_START
        return _WANTS_ANOTHER if serve() else 0

    while (code := forks.wait_for(forks.fork(live))) == _WANTS_ANOTHER:
        pass
    if code == 0:
        forks.leave()
    if code != _CANNOT_START:
        os.kill(os.getpid(), -code if code < 0 else signal.SIGABRT)
