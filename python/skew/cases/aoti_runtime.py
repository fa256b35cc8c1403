"""Builds AOTInductor's runtime once, and not again inside every model's wrapper.

Each wrapper begins with the same copy of `interface.cpp`, a third of its build time. Here that
copy is compiled by itself with the wrapper's own command, and linked into the wrapper's object.
"""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path

from ..compat import inductor

_INTERFACE = inductor.aoti_interface_file()


class SharedRuntime:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._objects: dict[tuple[str, ...], Path] = {}
        self._run = inductor.build_runner()

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        if self._run is None or not _INTERFACE.exists():
            yield
            return
        with inductor.replacing_build_runner(self._build):
            yield

    def _build(self, cmd_line: str, cwd: str) -> None:
        """Whatever does not build in parts is built whole, so that its error is the usual one."""
        assert self._run is not None
        with contextlib.suppress(Exception):
            if self._build_in_parts(shlex.split(cmd_line), cwd):
                return
        self._run(cmd_line, cwd)

    def _build_in_parts(self, command: list[str], cwd: str) -> bool:
        source = next((word for word in command if word.endswith(".wrapper.cpp")), None)
        if source is None or "-c" not in command:
            return False
        output = command[command.index("-o") + 1]
        head, interface, model = Path(source).read_text().partition(_INTERFACE.read_text().strip())
        if not interface:
            return False

        def run(words: list[str]) -> None:
            assert self._run is not None
            self._run(shlex.join(words), cwd)

        def compile_part(text: str, name: str) -> Path:
            path = self._folder / f"{name}.cpp"
            path.write_text(text)
            renamed = {source: str(path), output: str(path.with_suffix(".o"))}
            run([renamed.get(word, word) for word in command])
            return path.with_suffix(".o")

        key = (head, *(word for word in command if word not in (source, output)))
        if key not in self._objects:
            self._objects[key] = compile_part(head + interface, f"runtime_{len(self._objects)}")
        includes = [line for line in interface.splitlines() if line.startswith("#include")]
        own = compile_part("\n".join([head, *includes, model]), "model")
        run([command[0], "-r", "-nostdlib", str(self._objects[key]), str(own), "-o", output])
        return True
