"""Which ways the branches of some Python files go. It needs Python 3.12, and no PyTorch."""

import dis
import importlib.machinery
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

monitoring: Any = getattr(sys, "monitoring", None)

_FORKS = {
    n for name, n in dis.opmap.items() if name.startswith("POP_JUMP_IF") or name == "FOR_ITER"
}


def claim_tool() -> int:
    """Not one of the first three, which debuggers, coverage.py and profilers expect."""
    tool = next(x for x in (3, 4, 5) if monitoring.get_tool(x) is None)
    monitoring.use_tool_id(tool, "skew")
    return tool


def count_branches(path: Path) -> int:
    """Two for each place where the file's code can go either way."""

    def count(code: CodeType) -> int:
        inner = sum(count(x) for x in code.co_consts if isinstance(x, CodeType))
        return inner + 2 * sum(x in _FORKS for x in code.co_code[::2])

    code = importlib.machinery.SourceFileLoader(path.stem, str(path)).get_code(path.stem)
    return count(code) if code else 0


class Branches:
    """Tells `note` the file and a number for each branch, once. Any process gives the same.

    Python stops reporting a place for both of its ways at once. So one that has gone both ways is
    free from then on, and one that has gone one way `patience` times is free until `wake`.
    """

    def __init__(
        self, folders: tuple[str, ...], note: Callable[[str, int], object], patience: int
    ) -> None:
        self._folders = folders
        self._note = note
        self._patience = patience
        # The code, which keeps its id from being used again; its first way; its patience left.
        self._places: dict[tuple[int, int], list[Any]] = {}

    def start(self, tool: int) -> None:
        monitoring.register_callback(tool, monitoring.events.BRANCH, self.on_branch)
        monitoring.set_events(tool, monitoring.events.BRANCH)

    def wake(self) -> None:
        for place in self._places.values():
            place[2] = self._patience
        monitoring.restart_events()

    def on_branch(self, code: CodeType, source: int, destination: int) -> object:
        place = self._places.get((id(code), source))
        if place is None:
            if not code.co_filename.startswith(self._folders):
                return monitoring.DISABLE
            self._places[id(code), source] = [code, destination, self._patience]
            self._tell(code, source, destination)
            return None
        if place[1] == destination:
            place[2] -= 1
            return None if place[2] > 0 else monitoring.DISABLE
        if place[1] is not None:
            place[1] = None
            self._tell(code, source, destination)
        return monitoring.DISABLE

    def _tell(self, code: CodeType, source: int, destination: int) -> None:
        name = f"{code.co_firstlineno} {code.co_name} {source} {destination}"
        self._note(code.co_filename, zlib.crc32(name.encode()))
