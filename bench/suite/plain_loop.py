"""The loop that anyone would write: one warm process, and torch.compile with its defaults.

Usage: plain_loop.py FOLDER WARM_UP_CASES CASES. It imports FOLDER/case_N.py, and writes to FOLDER
the CPU-seconds of the loop and, for skew's oracle to judge afterwards, what each compiled call did.
"""

import importlib
import os
import sys
from pathlib import Path

import torch

from skew import compat
from skew.adapters.sleef import load_sleef
from skew.channel import encode
from skew.compat import inductor
from skew.observe import Json, compile_case, observe


def run_case(number: int) -> list[Json]:
    case = importlib.import_module(f"case_{number}")
    vars(case)["PRECISION"] = {}
    compiled = compile_case(case)
    compat.clear_counters()
    reports = []
    for call in range(len(case.CALLS)):
        observe(case, case.program, call, seed=0)
        report = observe(case, compiled, call, seed=0)
        report["graphs"] = compat.graph_count()
        report["graph_breaks"] = compat.graph_breaks()
        reports.append(report)
    return reports


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main(folder: Path, warm_up: int, count: int) -> None:
    sys.path.append(str(folder))
    load_sleef()
    torch.set_num_threads(1)
    for number in range(warm_up):
        run_case(number)
    start = cpu_seconds()
    results = [run_case(warm_up + i) for i in range(count)]
    (folder / "seconds").write_text(str(cpu_seconds() - start))
    (folder / "vector_isa").write_text(inductor.vector_isa())
    for i, reports in enumerate(results):
        text, attached = encode(reports)
        (folder / f"calls_{i}").write_bytes(text)
        (folder / f"bytes_{i}").write_bytes(b"".join(attached))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
