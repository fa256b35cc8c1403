"""A script's threads: Python's, which take turns at compiled calls, and those of the kernels."""

import contextlib
import contextvars
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future

import torch

from ..observe import Json
from .reachable import is_installed

_GLANCE_SECONDS = 0.01
_MOST_GLANCES = 100


def _clocks_of_others() -> dict[int, int]:
    """The CPU time of each other thread that is in the user's own code."""
    clocks = {}
    for thread, innermost in sys._current_frames().items():
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(innermost))
        if thread != threading.get_ident() and not all(map(is_installed, files)):
            with contextlib.suppress(OSError):
                clocks[thread] = time.clock_gettime_ns(time.pthread_getcpuclockid(thread))
    return clocks


class Turn:
    """A copy holds only the calling thread, so it misses what others do during the call."""

    def __init__(self, settle: bool) -> None:
        self._clocks = _clocks_of_others() if settle else {}
        for _ in range(_MOST_GLANCES if self._clocks else 0):
            time.sleep(_GLANCE_SECONDS)
            earlier, self._clocks = self._clocks, _clocks_of_others()
            if earlier == self._clocks:
                break

    def has_company(self) -> bool:
        return bool(self._clocks)

    def others_have_run(self) -> bool:
        return bool(self._clocks) and not self._clocks.items() <= _clocks_of_others().items()


class Turns:
    """One thread at a time is in a compiled call, with the threads that the call itself starts."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside: set[threading.Thread] = set()
        start = threading.Thread.start

        def start_noted(thread: threading.Thread) -> None:
            if self.is_inside_call():
                self._inside.add(thread)
            start(thread)

        threading.Thread.start = start_noted  # type: ignore[method-assign,assignment]

    def is_inside_call(self) -> bool:
        return threading.current_thread() in self._inside

    @contextlib.contextmanager
    def taking(self, settle: bool) -> Iterator[Turn]:
        """With `settle`, it first gives the other threads a moment to come to rest."""
        with self._lock:
            self._inside = {threading.current_thread()}
            try:
                yield Turn(settle)
            finally:
                self._inside = set()


def on_one_thread() -> None:
    """OpenMP's threads do not survive a fork. The script is still told of as many as it had."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.get_num_threads = lambda: threads


def on_threads_again(work: Callable[[], Json]) -> Json:
    """After `on_one_thread`. A new thread gets a team of its own from OpenMP."""
    answer: Future[Json] = Future()
    context = contextvars.copy_context()

    def run() -> None:
        torch.set_num_threads(torch.get_num_threads())
        try:
            answer.set_result(context.run(work))
        except BaseException as error:  # noqa: BLE001
            answer.set_exception(error)

    threading.Thread(target=run).start()
    return answer.result()
