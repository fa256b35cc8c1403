#!/usr/bin/env python3
"""Counts the branches of Dynamo, AOTAutograd and Inductor that each command reaches in the same
CPU time, beyond those of compiling one addition. All must use this Python's PyTorch.

    compare.py 1200 'skew fuzz --target inductor --engine coverage' 'python nnsmith_inductor.py 1'
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ADDITION = "import torch; torch.compile(lambda x: x + x)(torch.ones(64))"
PR_SET_CHILD_SUBREAPER = 36


def descendants(process: int) -> list[int]:
    found = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def cpu_seconds() -> float:
    """Of all that this process has started. Orphans come to it, so none is missed."""
    ticks = 0
    for process in descendants(os.getpid()):
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK") + sum(os.times()[2:4])


def reached_by(command: list[str], seconds: float) -> set[str]:
    with tempfile.TemporaryDirectory(prefix="skew-reach-") as folder:
        log = Path(folder, "branches")
        log.touch()
        variables = {"PYTHONPATH": str(Path(__file__).resolve().parent), "BRANCH_LOG": str(log)}
        variables["TORCHINDUCTOR_CACHE_DIR"] = folder
        end = cpu_seconds() + seconds
        process = subprocess.Popen(command, env=os.environ | variables, stdout=sys.stderr)
        while process.poll() is None and cpu_seconds() < end:
            time.sleep(1)
        reached = set(log.read_text().splitlines())
        for left in descendants(os.getpid()):
            with contextlib.suppress(ProcessLookupError):
                os.kill(left, signal.SIGKILL)
        return reached


def main(seconds: str, *commands: str) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    common = reached_by([sys.executable, "-c", ADDITION], float(seconds))
    print(f"{len(common)}\tone addition", flush=True)
    for command in commands:
        beyond = reached_by(["sh", "-c", command], float(seconds)) - common
        print(f"{len(beyond)}\t{command}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
