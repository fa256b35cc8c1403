"""Runs NNSmith 0.1.0 on torch.compile until it is stopped, with vectorised code as skew has it.

    python nnsmith_inductor.py SEED FOLDER

That release knows only TorchScript, so torch.compile takes the tracer's place. Its first run also
finds out which operators eager has, and remembers that.
"""

import importlib
import runpy
import sys
from pathlib import Path
from typing import Any

import torch

SLEEF = Path(__file__).parents[2] / "python" / "skew" / "adapters" / "sleef.py"


def compiled(model: Any, _: object) -> Any:
    torch.compiler.reset()
    return torch.compile(model)


def main(seed: str, folder: str) -> None:
    torch.set_num_threads(1)
    fuzz: Any = importlib.import_module("nnsmith.cli.fuzz")
    vars(torch.jit).update(trace=compiled, freeze=lambda x: x, optimize_for_inference=lambda x: x)
    operators_of = fuzz.auto_opset
    fuzz.auto_opset = lambda model, _, **settings: operators_of(model, None, **settings)
    sys.argv[1:] = [
        *("model.type=torch", "backend.type=torchjit"),
        *("fuzz.time=86400", f"fuzz.seed={seed}", f"fuzz.root={folder}"),
    ]
    with runpy.run_path(str(SLEEF))["allow_vector_code"]():
        fuzz.main()


if __name__ == "__main__":
    main(*sys.argv[1:])
