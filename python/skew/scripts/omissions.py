"""What a script does that skew does not compare. Any of it keeps the verdict from being `pass`."""

import functools
import importlib
import json
import multiprocessing.process
import os
import re
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import compat
from .reachable import is_installed, is_library

# The audit events of starting a program. `os.spawn*` forks, and then raises `os.exec`.
STARTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec")
_PYTHON = re.compile(r"i?python.*|pytest|torchrun|.*\.py")
# They only look at the Python or the file that they are given.
_ONLOOKERS = ("git", "file", "which", "ls", "cat", "grep")


def command_line(details: tuple[Any, ...]) -> str:
    """Of one of `STARTS`. All but `os.system` give the program and then its `argv`."""
    words = [details[0], *(list(details[1])[1:] if len(details) > 1 else [])]
    return " ".join(os.fsdecode(x) for x in words if isinstance(x, (str, bytes, os.PathLike)))


def names_python(line: str) -> bool:
    """Any word counts, since `env`, `timeout`, `uv run` and the like start what follows them."""
    for command in re.split(r"[;&|()`\n]", re.sub(r"^\S*sh -c ", "", line)):
        words = [word for word in re.split(r"[\s'\"]+", command) if word and word[0] != "-"]
        names = [os.path.basename(word) for word in words]
        is_onlooker = bool(names) and names[0] in _ONLOOKERS
        if not is_onlooker and (sys.executable in words or any(map(_PYTHON.fullmatch, names))):
            return True
    return False


def is_for_the_compiler(frame: types.FrameType | None) -> bool:
    """Whether PyTorch's compiler is nearer on the stack than the user's own code."""
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(compat.COMPILER_PACKAGES):
            return True
        if not is_library(module) and not is_installed(frame.f_code.co_filename):
            return False
        frame = frame.f_back
    return False


def _before(owner: Any, name: str, notice: Callable[[], None]) -> None:
    """`notice` is called whenever the user's own code calls that function."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def noticed(*args: Any, **kwargs: Any) -> Any:
        if not is_library(sys._getframe(1).f_globals.get("__name__")):
            notice()
        return original(*args, **kwargs)

    setattr(owner, name, noticed)


class Omissions:
    """They are kept in a file, so that processes which the script forks can add to them."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f"omissions-{os.getpid()}"
        self._path.touch()
        self._own: set[str] = set()

    def add(self, text: str) -> None:
        """As "what: why"."""
        if text not in self._own:
            self._own.add(text)
            with self._path.open("a") as file:
                print(json.dumps(text), file=file)

    def all(self) -> list[str]:
        return list(dict.fromkeys(map(json.loads, self._path.read_text().splitlines())))

    def take(self) -> list[str]:
        """All, which it then forgets."""
        texts = self.all()
        self._own.clear()
        self._path.write_text("")
        return texts

    def watch(self, is_inside_call: Callable[[], bool]) -> None:
        """Notices other compilers and other Pythons."""

        def add_outside_calls(text: str) -> None:
            if not is_inside_call():
                self.add(text)

        for module, names in compat.OTHER_COMPILERS.items():
            owner = importlib.import_module(module)
            for name in filter(functools.partial(hasattr, owner), names):
                text = (
                    f"what {module}.{name} makes: only torch.compile and torch.export are compared"
                )
                _before(owner, name, functools.partial(add_outside_calls, text))

        other_python = "what the script runs in another Python: skew sees only its own process"

        def on_event(event: str, details: Any) -> None:
            if (
                event in STARTS
                and names_python(command_line(details))
                and not is_for_the_compiler(sys._getframe())
            ):
                self.add(other_python)

        sys.addaudithook(on_event)
        start = multiprocessing.process.BaseProcess.start

        def start_noted(process: Any) -> None:
            if (process._start_method or multiprocessing.get_start_method()) != "fork":
                add_outside_calls(other_python)
            start(process)

        multiprocessing.process.BaseProcess.start = start_noted  # type: ignore[method-assign,assignment]
