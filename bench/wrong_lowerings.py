"""Plants a wrong lowering under public models, and times `skew reduce` beside PyTorch's minifier.

    python bench/wrong_lowerings.py build/conda/bin/skew [MODEL...]

It needs `transformers`, and downloads the models.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# Each model's class, the operator whose result is made 5% too large, and its inputs.
TOKENS = "input_ids=torch.randint(1000, 5000, (1, 12))"
MODELS = {
    "distilbert/distilgpt2": ("AutoModel", "tanh", f"{TOKENS}, use_cache=False"),
    "google-t5/t5-small": (
        "AutoModel",
        "rsqrt",
        f"{TOKENS}, decoder_{TOKENS}, use_cache=False",
    ),
    "facebook/dinov2-small": ("AutoModel", "erf", "pixel_values=torch.randn(1, 3, 56, 56)"),
    "microsoft/resnet-50": ("AutoModel", "relu", "pixel_values=torch.randn(1, 3, 64, 64)"),
    "facebook/wav2vec2-base-960h": ("AutoModel", "erf", "input_values=torch.randn(1, 4000)"),
}

PLANT = """\
import torch
from torch._inductor.lowering import lowerings
aten = torch.ops.aten
right = lowerings[aten.{op}.default]
lowerings[aten.{op}.default] = lambda x: lowerings[aten.mul.Tensor](right(x), 1.05)
"""
SCRIPT = """\
import transformers
model = transformers.{loader}.from_pretrained({name!r}).eval()
with torch.no_grad():
    torch.compile(model)({inputs})
"""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def with_skew(skew: Path, folder: Path, seconds: int) -> str:
    command = [str(skew), "reduce", "model.py", "--out", "found", "--python", sys.executable]
    subprocess.run([*command, "--time", f"{seconds}s"], cwd=folder, capture_output=True, check=True)
    found = json.loads((folder / "found/finding.json").read_text())
    return f"{found['nodes']} nodes, {found['operator']} at {found['source']} in {found['module']}"


def with_minifier(plant: str, folder: Path, seconds: int) -> str:
    """Its launcher does not carry the lowering along, so that is put in front of it."""
    variables = os.environ | {
        "TORCHDYNAMO_REPRO_AFTER": "aot",
        "TORCHDYNAMO_REPRO_LEVEL": "4",
        "TORCHINDUCTOR_CACHE_DIR": str(folder / "cache"),
        "TORCHINDUCTOR_COMPILE_THREADS": "1",
    }
    run = {"cwd": folder, "env": variables, "capture_output": True}
    subprocess.run([sys.executable, "model.py"], check=False, **run)  # type: ignore[call-overload]
    launcher = next(folder.rglob("minifier_launcher.py"), None)
    if launcher is None:
        return "no launcher"
    launcher.write_text(plant + launcher.read_text())
    command = ["timeout", str(seconds), sys.executable, launcher, "minify", "--no-isolate"]
    ending = subprocess.run(command, check=False, **run)  # type: ignore[call-overload]
    state = {0: "finished", 124: "out of time"}.get(ending.returncode, "failed")
    best = max([launcher, *folder.rglob("repro.py")], key=lambda path: path.stat().st_mtime)
    return f"{len(re.findall(r'= torch[.]ops[.]', best.read_text()))} nodes, {state}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skew", type=Path)
    parser.add_argument("models", nargs="*", default=list(MODELS))
    parser.add_argument("--seconds", type=int, default=300, help="for each reduction")
    given = parser.parse_args()
    for name in given.models:
        loader, op, inputs = MODELS[name]
        plant = PLANT.format(op=op)
        for tool in ("skew", "minifier"):
            with tempfile.TemporaryDirectory() as path:
                folder, start = Path(path), cpu_seconds()
                script = SCRIPT.format(loader=loader, name=name, inputs=inputs)
                (folder / "model.py").write_text(plant + script)
                if tool == "skew":
                    result = with_skew(given.skew.absolute(), folder, given.seconds)
                else:
                    result = with_minifier(plant, folder, given.seconds)
                print(f"{name}, {tool}: {cpu_seconds() - start:.0f} CPU-s, {result}", flush=True)


if __name__ == "__main__":
    main()
