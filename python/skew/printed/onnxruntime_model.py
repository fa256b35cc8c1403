"""Runs model.onnx without PyTorch, and prints its results beside those of eager PyTorch."""

import os
from pathlib import Path

import numpy


def main(folder: Path) -> None:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    session = onnxruntime.InferenceSession(folder / "model.onnx", None, ["CPUExecutionProvider"])
    names = [x.name for x in session.get_inputs()]
    feed = dict(zip(names, numpy.load(folder / "inputs.npz").values(), strict=True))
    expected = numpy.load(folder / "expected.npz").values()
    for want, got in zip(expected, session.run(None, feed), strict=True):
        print(f"expected {want!r}\nactual   {got!r}")


if __name__ == "__main__":
    main(Path(__file__).parent)
