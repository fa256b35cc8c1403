"""What a script does that skew does not compare. Any of it keeps the verdict from being `pass`."""

import functools
import importlib
import json
import multiprocessing.process
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .reachable import is_library

# Ways of compiling that go past torch.compile.
_COMPILERS = {
    "torch.export": ("export",),
    "torch._inductor": (
        "compile",
        "standalone_compile",
        "aot_compile",
        "aoti_compile_and_package",
        "aoti_load_package",
    ),
    "torch._functorch.aot_autograd": ("aot_function", "aot_module"),
    "functorch.compile": ("aot_function", "aot_module"),
    "torch._dynamo.compiled_autograd": ("_enable",),
}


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

    def watch(self, is_inside_call: Callable[[], bool]) -> None:
        """Notices other compilers and other Pythons."""

        def add_outside_calls(text: str) -> None:
            if not is_inside_call():
                self.add(text)

        for module, names in _COMPILERS.items():
            owner = importlib.import_module(module)
            for name in filter(functools.partial(hasattr, owner), names):
                text = f"what {module}.{name} makes: only torch.compile is compared"
                _before(owner, name, functools.partial(add_outside_calls, text))

        other_python = "what the script runs in another Python: skew sees only its own process"

        def on_event(event: str, details: Any) -> None:
            if event == "subprocess.Popen" and details[0] == sys.executable:
                add_outside_calls(other_python)

        sys.addaudithook(on_event)
        start = multiprocessing.process.BaseProcess.start

        def start_noted(process: Any) -> None:
            if (process._start_method or multiprocessing.get_start_method()) != "fork":
                add_outside_calls(other_python)
            start(process)

        multiprocessing.process.BaseProcess.start = start_noted  # type: ignore[method-assign,assignment]
