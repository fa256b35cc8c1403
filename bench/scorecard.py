#!/usr/bin/env python3
"""Measures how soon skew finds each planted fault, and how well it reports it.

A run plants one fault and fuzzes with one seed, one job and no corpus. It is timed until its first
finding is reduced and written. It then goes on to ten times as many cases, so that the fault shows
again and again, and its findings are counted.

Prints Markdown, and exits 1 if the first engine misses a bound. A second one is for comparison.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

ENGINES = ["random", "libfuzzer"]

MOST_SECONDS = 120
MOST_MEDIAN_SECONDS = 5
MOST_MEDIAN_NODES = 4
MOST_MEDIAN_FINDINGS = 2

FEWEST_FURTHER_CASES = 200


class SkewError(Exception):
    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Plan:
    fault: str
    engine: str
    seed: int


@dataclass(frozen=True)
class Run:
    plan: Plan
    seconds: float = math.inf  # Infinite if nothing was found in time.
    nodes: int = 0
    findings: int = 0
    sightings: int = 0
    passes: bool = True  # Every finding's reduced case, without the fault.

    @property
    def found(self) -> bool:
        return self.seconds < math.inf


def skew(program: Path, *arguments: object) -> str:
    """Returns its output. A finding is no error, and the caller sees what went unchecked."""
    result = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    if result.returncode not in (0, 1, 4):
        raise SkewError(result.stderr.strip(), 2 if result.returncode == 2 else 3)
    return result.stdout


def measure(plan: Plan, options: argparse.Namespace, parent: Path) -> Run:
    folder = parent / f"{plan.fault}-{plan.engine}-{plan.seed}"

    def fuzz(*limits: object) -> Any:
        choice = ["--engine", plan.engine, "--fault", plan.fault, "--seed", plan.seed]
        skew(options.skew, "fuzz", *choice, "--jobs", 1, "--out", folder, *limits)
        return json.loads((folder / "summary.json").read_text())

    # --time is wall time, which on a busy machine buys less than as many CPU-seconds.
    summary: Any = {"cpu_seconds": 0, "findings": []}
    while not summary["findings"] and summary["cpu_seconds"] < options.limit:
        left = math.ceil(options.limit - summary["cpu_seconds"])
        summary = fuzz("--max-findings", 1, "--time", left)
    seconds = summary["cpu_seconds"]
    if not summary["findings"] or seconds > options.limit:
        return Run(plan)

    first = summary["findings"][0]
    further = min(max(9 * first["first_case"], FEWEST_FURTHER_CASES), options.further)
    findings = fuzz("--cases", summary["cases"] + further)["findings"]
    replay = json.loads(skew(options.skew, "replay", "--json", folder / "findings"))
    return Run(
        plan,
        seconds,
        nodes=first["nodes"],
        findings=len(findings),
        sightings=sum(finding["count"] for finding in findings),
        passes=all(result["verdict"] == "pass" for result in replay["results"]),
    )


def seconds_text(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds < math.inf else "missed"


def cells(runs: list[Run]) -> list[str]:
    seconds = [run.seconds for run in runs]
    found = [run for run in runs if run.found]
    times = f"{seconds_text(median(seconds))} / {seconds_text(max(seconds))}"
    if not found:
        return [f"0 of {len(runs)}", times, "", "", ""]
    return [
        f"{len(found)} of {len(runs)}",
        times,
        f"{median(run.nodes for run in found):g}",
        f"{sum(run.passes for run in found)} of {len(found)}",
        f"{median(run.findings for run in found):g} of {median(run.sightings for run in found):g}",
    ]


def table(runs: list[Run], faults: list[str], engines: list[str]) -> str:
    titles = ["found", "CPU s, median / worst", "nodes", "pass without", "findings of failures"]
    header = ["Fault"]
    for engine in engines:
        header += [f"**{engine}**: {titles[0]}", *titles[1:]]
    rows = [header]
    for label, chosen in [*((f"`{fault}`", [fault]) for fault in faults), ("All", faults)]:
        rows.append([label])
        for engine in engines:
            rows[-1] += cells(
                [r for r in runs if r.plan.engine == engine and r.plan.fault in chosen]
            )
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def missed_bounds(runs: list[Run], limit: float) -> list[str]:
    """Of one engine's runs."""
    missed = []
    for run in runs:
        name = f"{run.plan.fault} with seed {run.plan.seed}"
        if not run.found:
            missed.append(f"{name} is not found within {limit:g} CPU-seconds")
        elif not run.passes:
            missed.append(f"{name} gives a case that does not pass without the fault")
    found = [run for run in runs if run.found]
    medians: list[tuple[str, list[float], int]] = [
        ("CPU-seconds", [run.seconds for run in runs], MOST_MEDIAN_SECONDS),
        ("nodes", [run.nodes for run in found], MOST_MEDIAN_NODES),
        ("findings", [run.findings for run in found], MOST_MEDIAN_FINDINGS),
    ]
    for what, values, most in medians:
        if values and median(values) > most:
            missed.append(f"the median run has more than {most} {what}")
    return missed


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--faults", nargs="+", metavar="NAME", help="default: all but the deep ones")
    add("--seeds", nargs="+", metavar="N", type=int, default=range(1, 6), help="default: 1 to 5")
    add("--engines", nargs="+", choices=ENGINES, default=ENGINES, help="default: both")
    add("--limit", type=positive, default=MOST_SECONDS, help="CPU-seconds to search (default: 120)")
    add("--further", type=positive, default=2000, help="most further cases (default: 2000)")
    add("--jobs", type=positive, default=1, help="runs at a time (default: 1)")
    add("--out", type=Path, metavar="DIR", help="a new folder in which to keep the campaigns")
    add(
        "--skew",
        type=Path,
        metavar="PATH",
        default=Path(__file__).resolve().parent.parent / "skew",
        help="the program (default: this checkout's launcher)",
    )
    options = parser.parse_args()
    options.skew = options.skew.absolute()
    if not options.skew.is_file():
        parser.error(f"there is no program {options.skew}")
    if options.out and options.out.exists():
        parser.error(f"{options.out} is already there, and runs must start afresh")
    return options


def score(options: argparse.Namespace, parent: Path) -> int:
    known = [line.split()[0] for line in skew(options.skew, "list", "faults").splitlines()]
    faults = list(dict.fromkeys(options.faults or [x for x in known if not x.startswith("deep-")]))
    engines = list(dict.fromkeys(options.engines))
    if unknown := [fault for fault in faults if fault not in known]:
        raise SkewError(f"unknown fault '{unknown[0]}'; see `skew list faults`", 2)

    def run_one(plan: Plan) -> Run:
        run = measure(plan, options, parent)
        line = f"{plan.fault}, {plan.engine}, seed {plan.seed}: {seconds_text(run.seconds)}"
        print(line, file=sys.stderr)
        return run

    plans = [Plan(f, e, s) for f in faults for e in engines for s in sorted(set(options.seeds))]
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(run_one, plans))
    print(table(runs, faults, engines))
    missed = {
        engine: missed_bounds([run for run in runs if run.plan.engine == engine], options.limit)
        for engine in engines
    }
    for engine, bounds in missed.items():
        print(f"\n`{engine}` misses:\n" if bounds else f"\n`{engine}` meets every bound.")
        for bound in bounds:
            print(f"- {bound}")
    return 1 if missed[engines[0]] else 0


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="skew-scorecard-") as scratch:
            return score(options, options.out or Path(scratch))
    except SkewError as error:
        print(error, file=sys.stderr)
        return error.code


if __name__ == "__main__":
    sys.exit(main())
