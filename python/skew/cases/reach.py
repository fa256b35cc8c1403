"""What of PyTorch's compiler each case is the first to reach: branches, and rules that fire."""

import collections
import functools
import sys
from pathlib import Path
from types import CodeType

import torch

from ..compat import rules
from ..observe import Json
from .branches import Branches, claim_tool, count_branches, monitoring

_PATIENCE = 1000
_ROOT = Path(torch.__file__).parent


@functools.cache
def _branch_counts() -> dict[str, int]:
    files = (x for folder in rules.COMPILER_FOLDERS for x in (_ROOT / folder).rglob("*.py"))
    return {str(x.relative_to(_ROOT)): count for x in files if (count := count_branches(x))}


def _nothing() -> Json:
    return {"branches": collections.defaultdict(list), "rules": collections.defaultdict(list)}


class Reach:
    """It only listens, so the compiler does and raises just what it otherwise would."""

    def __init__(self) -> None:
        self.title = ""  # Of the case at hand.
        self._news: dict[str, Json] = collections.defaultdict(_nothing)
        self._fired: set[tuple[str, str]] = set()
        self._branches: Branches | None = None

    def start(self) -> bool:
        """False if this Python is too old."""
        if monitoring is None or self._branches is not None:
            return monitoring is not None
        folders = tuple(f"{_ROOT / folder}/" for folder in rules.COMPILER_FOLDERS)
        self._branches = Branches(folders, self._note_branch, _PATIENCE)
        self._entries = rules.entry_points()
        for listener in (self._branches.on_branch, self._on_entry):
            rules.never_compile(listener.__code__)
        tool = claim_tool()
        self._branches.start(tool)
        monitoring.register_callback(tool, monitoring.events.PY_START, self._on_entry)
        for code in self._entries:
            monitoring.set_local_events(tool, code, monitoring.events.PY_START)
        return True

    def take(self) -> Json:
        """The news by the cases' titles, and all that there is to reach."""
        assert self._branches is not None
        news, self._news = self._news, collections.defaultdict(_nothing)
        self._branches.wake()
        return {
            "version": f"PyTorch {torch.__version__}, Python {sys.version.split()[0]}",
            "branch_counts": _branch_counts(),
            "rules": rules.all_rules(),
            "news": news,
        }

    def _note_branch(self, file: str, number: int) -> None:
        self._news[self.title]["branches"][file.removeprefix(f"{_ROOT}/")].append(number)

    def _on_entry(self, code: CodeType, _: int) -> None:
        kind, name_in = self._entries[code]
        name = name_in(sys._getframe(1).f_locals)
        if name and (kind, name) not in self._fired:
            self._fired.add((kind, name))
            self._news[self.title]["rules"][kind].append(name)
