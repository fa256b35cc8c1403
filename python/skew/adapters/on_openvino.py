"""Loaders for OpenVINO's CPU device, and for its operators' reference code."""

import os
from typing import Any

import torch


def to_openvino(traced: Any) -> Any:
    """The package, the model, and the positions of the inputs that it has kept."""
    os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
    import openvino

    model = openvino.convert_model(traced)
    names = traced.graph_signature.user_inputs
    kept = [next(i for i, name in enumerate(names) if name in x.names) for x in model.inputs]
    sizes = {node.name: node.meta["val"].shape for node in traced.graph.nodes if node.name in names}
    shapes = [[n if type(n) is int else -1 for n in sizes[names[i]]] for i in kept]
    model.reshape({at: openvino.PartialShape(shape) for at, shape in enumerate(shapes)})
    return openvino, model, kept


def on_openvino(traced: Any, fuse: bool = True, snippets: bool = True) -> Any:
    openvino, model, kept = to_openvino(traced)
    count = len(model.outputs)
    if not fuse:  # What is an output cannot be fused away.
        inner = [x for x in model.get_ops() if x.inputs() and x.type_info.name != "Result"]
        model.add_outputs([output for node in inner for output in node.outputs()])
    # Left to itself, it computes in bfloat16 or float16 where the processor can.
    config = {"EXECUTION_MODE_HINT": "ACCURACY", "INFERENCE_NUM_THREADS": 1}
    config |= {} if snippets else {"SNIPPETS_MODE": "DISABLE"}
    compiled = openvino.Core().compile_model(model, "CPU", config)

    def run(*tensors: Any) -> Any:
        results = compiled([tensors[i].contiguous().numpy(force=True) for i in kept])
        return [torch.as_tensor(results[index]) for index in range(count)]

    return run


def on_openvino_reference(traced: Any, **_: Any) -> Any:
    openvino, model, kept = to_openvino(traced)

    def run(*tensors: Any) -> Any:
        inputs = [openvino.Tensor(tensors[i].contiguous().numpy(force=True)) for i in kept]
        results = openvino.TensorVector([openvino.Tensor(y) for y in model.outputs])
        try:
            model.evaluate(results, openvino.TensorVector(inputs))
        except RuntimeError as error:
            raise NotImplementedError("an operator has no reference code") from error
        return [torch.as_tensor(y.data.copy()) for y in results]

    return run


def save_for_openvino(traced: Any, folder: str, **_: Any) -> Any:
    import numpy

    def save(*tensors: Any) -> Any:
        openvino, model, kept = to_openvino(traced)
        openvino.save_model(model, f"{folder}/model.xml", compress_to_fp16=False)
        results = traced.module()(*tensors)
        for name, arrays in (("inputs", [tensors[i] for i in kept]), ("expected", results)):
            numpy.savez(f"{folder}/{name}", *[x.contiguous().numpy(force=True) for x in arrays])
        return results

    return save
