#!/usr/bin/env python3
"""Times the CUDA back end beside eager and Inductor, and prints a Markdown table.

Run it with the Python whose PyTorch skew was built with. It exits 1 if a chain or a row reduction
stays below 80% of the bandwidth of a copy, or if the geometric mean does not beat eager.
"""

import argparse
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch

CASES = Path(__file__).parent / "cuda"
ROUNDS, CALLS_IN_ROUND = 9, 20  # As in cuda_kernels.cpp.
LEAST_SHARE = 0.8


def seconds_of(call: Callable[[], object]) -> float:
    seconds = []
    for _ in range(ROUNDS):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(CALLS_IN_ROUND):
            call()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds) / CALLS_IN_ROUND


def copy_bandwidth() -> float:
    """In bytes a second, those read and those written."""
    source = torch.rand(1 << 28, device="cuda")
    target = torch.empty_like(source)
    return 2 * source.nbytes / seconds_of(lambda: target.copy_(source))


def inductor_seconds(programs: Path, case: Path) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
        subprocess.run(
            [programs / "skew", "show", case, "--as", "python"], stdout=script, check=True
        )
        module = runpy.run_path(script.name)
        with torch.device("cuda"):
            arguments = module["CALLS"][0][0]()
        torch._dynamo.reset()
        compiled = module["compile_program"](
            module["program"], module["TARGET"], **module["SETTINGS"]
        )
        return seconds_of(lambda: compiled(*arguments))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with skew and skew_bench_cuda")
    parser.add_argument("cases", type=Path, nargs="*", default=sorted(CASES.glob("*.yaml")))
    flags = parser.parse_args()
    own = subprocess.run(
        [flags.programs / "skew_bench_cuda", *flags.cases], stdout=subprocess.PIPE, check=False
    )
    if own.returncode != 0:
        return 3
    bandwidth = copy_bandwidth()
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"A copy moves {bandwidth / 1e9:.0f} GB/s.\n")
    print("| Case | Eager, µs | Inductor, µs | skew, µs | Autotuned, µs | Of a copy's bandwidth |")
    print("|---|---|---|---|---|---|")
    rows, slow = [], []
    for case, line in zip(flags.cases, own.stdout.splitlines(), strict=True):
        moved, eager, plain, tuned = map(float, line.split())
        rows.append((eager, inductor_seconds(flags.programs, case), plain, tuned))
        share = moved / plain / bandwidth
        times = " | ".join(f"{seconds * 1e6:.0f}" for seconds in rows[-1])
        print(f"| `{case.stem}` | {times} | {share:.0%} |", flush=True)
        if case.stem.startswith(("chain", "row")) and share < LEAST_SHARE:
            slow.append(case.stem)
    eager, inductor, plain, tuned = map(statistics.geometric_mean, zip(*rows, strict=True))
    print(f"\nSpeed against eager: {eager / plain:.2f}, autotuned {eager / tuned:.2f}")
    print(f"Speed against Inductor: {inductor / plain:.2f}, autotuned {inductor / tuned:.2f}")
    if slow:
        print(f"Below {LEAST_SHARE:.0%} of a copy's bandwidth: {', '.join(slow)}")
    return 1 if slow or plain >= eager else 0


if __name__ == "__main__":
    sys.exit(main())
