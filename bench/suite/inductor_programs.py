"""Inductor's side of programs.cpp.

Usage: inductor_programs.py FOLDER PROGRAMS. For each FOLDER/case_N.py it writes to FOLDER/seconds
the CPU time of a first call in a warm process, and the wall time of later ones on 1 and 2 threads.
"""

import importlib
import json
import os
import statistics
import sys
import time
from pathlib import Path

import torch
from torch._inductor.cpu_vec_isa import pick_vec_isa

from skew.adapters.sleef import load_sleef
from skew.observe import compile_case

CALLS = 300


def measure(number: int, threads: int) -> tuple[float, float]:
    torch.set_num_threads(threads)
    torch._dynamo.reset()
    case = importlib.import_module(f"case_{number}")
    arguments = case.CALLS[0][0]()
    before = sum(os.times()[:4])
    compiled = compile_case(case)
    compiled(*arguments)
    first = sum(os.times()[:4]) - before
    seconds = []
    for _ in range(CALLS):
        start = time.perf_counter()
        compiled(*arguments)
        seconds.append(time.perf_counter() - start)
    return first, statistics.median(seconds)


def main(folder: Path, count: int) -> None:
    sys.path.append(str(folder))
    load_sleef()
    if not pick_vec_isa():
        sys.exit("Inductor's code is scalar")
    torch.compile(lambda x: x.exp())(torch.ones(64))
    figures = []
    for number in range(count):
        first, alone = measure(number, threads=1)
        figures.append({"compile": first, "1": alone, "2": measure(number, threads=2)[1]})
    (folder / "seconds").write_text(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
