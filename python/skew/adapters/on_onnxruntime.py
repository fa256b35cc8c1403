"""Loaders for ONNX Runtime's CPU provider, and for ONNX's own reference code."""

import os
from typing import Any

import torch


def onnx_function(model: Any, session: Any) -> Any:
    def run(*tensors: Any) -> Any:
        arrays = [x.contiguous().numpy(force=True) for x in tensors]
        feed = dict(zip([x.name for x in model.graph.input], arrays, strict=True))
        return [torch.as_tensor(y.copy()) for y in session.run(None, feed)]

    return run


def on_onnxruntime(
    traced: Any, optimize: bool = True, level: str = "ENABLE_ALL", without: str = ""
) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    model: Any = torch.onnx.export(traced, optimize=optimize, verbose=False)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, "ORT_" + level)
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        model.model_proto.SerializeToString(),
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=without.split(","),
        enable_fallback=False,
    )
    return onnx_function(model.model_proto, session)


def on_onnx_reference(traced: Any, optimize: bool = True, **_: Any) -> Any:
    import onnx.reference

    model: Any = torch.onnx.export(traced, optimize=optimize, verbose=False)
    onnx.checker.check_model(model.model_proto, full_check=True)
    return onnx_function(model.model_proto, onnx.reference.ReferenceEvaluator(model.model_proto))


def save_for_onnxruntime(traced: Any, folder: str, optimize: bool = True, **_: Any) -> Any:
    import numpy

    def save(*tensors: Any) -> Any:
        torch.onnx.export(
            traced,
            f=f"{folder}/model.onnx",
            optimize=optimize,
            external_data=False,
            verbose=False,
        )
        results = traced.module()(*tensors)
        for name, arrays in (("inputs", tensors), ("expected", results)):
            numpy.savez(f"{folder}/{name}", *[x.contiguous().numpy(force=True) for x in arrays])
        return results

    return save
