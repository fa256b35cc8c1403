"""Runs model.xml without PyTorch, and prints its results beside those of eager PyTorch."""

import os
from pathlib import Path

import numpy


def main(folder: Path) -> None:
    os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
    import openvino

    config = {"EXECUTION_MODE_HINT": "ACCURACY"}
    model = openvino.Core().compile_model(folder / "model.xml", "CPU", config)
    results = model(list(numpy.load(folder / "inputs.npz").values()))
    for index, want in enumerate(numpy.load(folder / "expected.npz").values()):
        print(f"expected {want!r}\nactual   {results[index]!r}")


if __name__ == "__main__":
    main(Path(__file__).parent)
