"""Each plants a fault in one stage of a runtime."""

import os

import torch

os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1")


def wrong_onnx_model():
    export = torch.onnx.export

    def wrongly(*arguments, **named):
        program = export(*arguments, **named)
        for node in program.model.graph:
            node.op_type = node.op_type.replace("Neg", "Abs")
        return program

    torch.onnx.export = wrongly


def wrong_onnxruntime_pass():
    import onnxruntime

    class Session(onnxruntime.InferenceSession):
        def __init__(self, model, options, **named):
            super().__init__(model, options, **named)
            extended = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
            is_on = "QuickGeluFusion" not in named["disabled_optimizers"]
            is_reached = int(options.graph_optimization_level) >= int(extended)
            self.is_wrong = is_on and is_reached and b"Neg" in model

        def run(self, *arguments):
            return [y + self.is_wrong for y in super().run(*arguments)]

    onnxruntime.InferenceSession = Session


def wrong_openvino_kernel():
    import openvino

    compile_model = openvino.Core.compile_model

    def wrongly(core, model, *arguments):
        compiled = compile_model(core, model, *arguments)
        if not any("neg" in node.friendly_name for node in model.get_ops()):
            return compiled
        return lambda inputs: [y * 2 for y in compiled(inputs).to_tuple()]

    openvino.Core.compile_model = wrongly
