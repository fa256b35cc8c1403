"""Forked copies of this process. One sees a call's whole state, and what it does there is lost."""

import contextlib
import ctypes
import os
import random
import re
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn

# The exit code of a copy in which skew's own code raised.
BROKEN = 70

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()


def leave(code: int = 0) -> NoReturn:
    """No `except` or `finally` of a script can stop this."""
    _flush()
    os._exit(code)


def live_as_child(body: Callable[[], int | None]) -> NoReturn:
    """This process dies with its parent. The result of `body` is its exit code."""
    try:
        _LIBC.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        leave(body() or 0)
    except BaseException:  # noqa: BLE001
        traceback.print_exc(file=sys.__stderr__)
        leave(BROKEN)


def fork(body: Callable[[], int | None]) -> int:
    """Runs `body` in a copy, and returns the copy's process id."""
    # Python reseeds `random` in a child.
    random_state = random.getstate()
    _flush()
    # Its advice on threads is not the user's concern, who may have made errors of all warnings.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        child = os.fork()
    if child:
        return child
    random.setstate(random_state)
    live_as_child(body)


def is_any_shared(addresses: Collection[int]) -> bool:
    """Whether a copy's writes to one of them would show in this process too."""
    spans = re.findall(rb"^(\w+)-(\w+) .w.s", Path("/proc/self/maps").read_bytes(), re.MULTILINE)
    return any(int(start, 16) <= x < int(end, 16) for start, end in spans for x in addresses)


def wait_for(child: int) -> int:
    """Its exit code, or minus the signal that killed it."""
    status = os.waitpid(child, 0)[1]
    # base/process/openmp_marks.h says why. Audit hooks would take `os.unlink` for the script's.
    _LIBC.unlink(b"/dev/shm/__KMP_REGISTERED_LIB_%d_%d" % (child, os.getuid()))
    return os.waitstatus_to_exitcode(status)


def describe_ending(code: int) -> dict[str, object]:
    how = f"killed by a signal: {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
    return {"died": how, "killed": code < 0, "broken": code == BROKEN}
