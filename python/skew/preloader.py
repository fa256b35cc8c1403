"""Imports what a reproducer for Inductor would import, and runs each such script in a fork.

It has compiled and run nothing itself, so a script starts as in a new process, but seconds sooner.
"""

import gc
import os
import sys
from pathlib import Path
from types import ModuleType

from .channel import Channel
from .compat.inductor import import_whole_compiler
from .scripts.forks import wait_for


def _run(script: Path) -> None:
    """It ends as `python script` does, with the same traceback and exit code."""
    sys.argv, sys.path[0] = [str(script)], str(script.parent)
    for name in [name for name in sys.modules if name.partition(".")[0] == "skew"]:
        del sys.modules[name]
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(script)
    try:
        exec(compile(script.read_bytes(), script, "exec", dont_inherit=True), vars(module))
    except Exception as error:  # noqa: BLE001
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def main(_: str) -> None:
    channel = Channel()
    import_whole_compiler()
    gc.freeze()  # Else each fork would spend a second on ending.
    gc.enable()
    while (request := channel.receive())["do"] == "run":
        if not (child := os.fork()):
            channel.close()
            os.environ.update(request["variables"])
            _run(Path(request["script"]))
            return
        channel.send({"code": wait_for(child)})
