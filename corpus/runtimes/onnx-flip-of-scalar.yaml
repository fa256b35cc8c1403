format: 1
title: "compile-error in flip: Fail: [ONNXRuntimeError] : N : FAIL : Node (node_flip) Op (Slice) [ShapeInferenceError] Unexpected axis value: N. Expected range [N)"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = flip(x0, [0])
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: compile-error}
