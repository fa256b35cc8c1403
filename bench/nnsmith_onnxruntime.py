"""Runs NNSmith 0.1.0 on ONNX Runtime, as a baseline for `skew fuzz --target onnxruntime`.

    python bench/nnsmith_onnxruntime.py SECONDS SEED FOLDER

It needs `nnsmith`, `z3-solver==4.13.4.0`, `onnx` and `onnxruntime`. NNSmith was written for
PyTorch's older exporter, so it gets that one, and a helper that onnx has since lost.
"""

import functools
import importlib
import os
import sys

import torch


def main(seconds: str, seed: str, folder: str) -> None:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    torch.set_num_threads(1)
    torch.onnx.export = functools.partial(torch.onnx.export, dynamo=False)
    vars(importlib.import_module("onnx"))["_serialize"] = lambda model: model.SerializeToString()
    sys.argv[1:] = [
        *("model.type=onnx", "backend.type=onnxruntime"),
        *(f"fuzz.time={seconds}s", f"fuzz.seed={seed}", f"fuzz.root={folder}"),
    ]
    importlib.import_module("nnsmith.cli.fuzz").main()


if __name__ == "__main__":
    main(*sys.argv[1:])
