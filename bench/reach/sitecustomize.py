"""Has every Python that starts with this folder on its path log the compiler's branches."""

import importlib.util
import os
import runpy
import sys
from pathlib import Path

RECORDER = Path(__file__).parents[2] / "python" / "skew" / "cases" / "branches.py"


def record(torch: Path, log: int) -> None:
    recorder = runpy.run_path(str(RECORDER))
    folders = tuple(f"{torch / x}/" for x in ("_dynamo", "_functorch", "_inductor"))

    def note(file: str, number: int) -> None:
        os.write(log, f"{file.removeprefix(str(torch))} {number}\n".encode())

    recorder["Branches"](folders, note, sys.maxsize).start(recorder["claim_tool"]())


if (spec := importlib.util.find_spec("torch")) and spec.origin:
    record(Path(spec.origin).parent, os.open(os.environ["BRANCH_LOG"], os.O_WRONLY | os.O_APPEND))
