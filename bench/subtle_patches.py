"""Makes one of Inductor's lowerings wrong in one corner, and times `--op` and `--baseline` on it.

python bench/subtle_patches.py build/conda/bin/skew [--seed N] [PATCH...]
"""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path

# The operator, the overloads to patch, when the patch is wrong, and what it gives then. They see
# `x`, the further arguments `rest` and `named`, and `right`, the true lowering.
PATCHES = {
    "abs-int16": ("abs", "abs.default", "x.get_dtype() == torch.int16", "lower.clone(x)"),
    "sigmoid-bfloat16": (
        "sigmoid",
        "sigmoid.default",
        "x.get_dtype() == torch.bfloat16",
        "lower.mul(right(x), 1.125)",
    ),
    "maximum-uint8": (
        "maximum",
        "maximum.default",
        "x.get_dtype() == torch.uint8",
        "lower.minimum(x, *rest)",
    ),
    "cumsum-transposed": (
        "cumsum",
        "cumsum.default",
        "strides[-1:] > [1] and 1 in strides",
        "right(lower.add(x, x), *rest, **named)",
    ),
    "amax-transposed": (
        "amax",
        "amax.default",
        "strides[-1:] > [1] and 1 in strides",
        "lower.lowerings[aten.amin.default](x, *rest, **named)",
    ),
    "neg-expanded": ("neg", "neg.default", "0 in strides", "lower.clone(x)"),
    "sum-keepdim": (
        "sum",
        "sum.dim_IntList",
        "len(rest) > 1 and rest[1]",
        "right(lower.abs(x) if x.get_dtype().is_signed else x, *rest, **named)",
    ),
    "sub-alpha": ("sub", "sub.Tensor", "'alpha' in named", "right(x, *rest)"),
    "pad-value": ("pad", "constant_pad_nd.default", "len(rest) > 1", "right(x, rest[0])"),
    "div-trunc": (
        "div",
        "div.Tensor_mode",
        "named.get('rounding_mode') == 'trunc'",
        "right(x, *rest, rounding_mode='floor')",
    ),
}

PRELUDE = """\
import torch
from torch._inductor import lowering as lower
aten = torch.ops.aten
right = lower.lowerings[aten.{overload}]
def wrong(x, *rest, **named):
    known = x.maybe_get_stride() if hasattr(x, "maybe_get_stride") else None
    strides = [int(n) for n in known or () if isinstance(n, int) or n.is_Integer]
    return {result} if hasattr(x, "get_dtype") and ({condition}) else right(x, *rest, **named)
lower.lowerings[aten.{overload}] = wrong
"""
MOST_SECONDS = 120


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def trial(skew: Path, name: str, seed: int, folder: Path) -> str:
    op, overload, condition, result = PATCHES[name]
    folder.mkdir(parents=True)
    prelude = PRELUDE.format(overload=overload, condition=condition, result=result)
    (folder / "patch.py").write_text(prelude, encoding="utf-8")
    flags = f"--target inductor --prelude patch.py --baseline inductor --op {op} --seed {seed}"
    budget = f"--jobs 1 --max-findings 1 --time {MOST_SECONDS}s --out out"
    start = cpu_seconds()
    command = [str(skew), "fuzz", *flags.split(), *budget.split()]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    summary = json.loads((folder / "out/summary.json").read_text(encoding="utf-8"))
    titles = "; ".join(f"{x['title']} ({x['nodes']})" for x in summary["findings"])
    return f"{cpu_seconds() - start:.0f} | {summary['cases']} | {titles or 'missed'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skew", type=Path)
    parser.add_argument("patches", nargs="*", metavar="PATCH", help=", ".join(PATCHES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="keep the campaigns here")
    given = parser.parse_intermixed_args()
    print("| Patch | CPU-seconds | Cases | Findings (nodes) |")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.patches or PATCHES:
            row = trial(given.skew.resolve(), name, given.seed, (given.out or Path(scratch)) / name)
            print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
