format: 1
title: "compile-error in squeeze: Fail: [ONNXRuntimeError] : N : FAIL : Node (node_squeeze) Op (Squeeze) [ShapeInferenceError] Dimension of input N must be N instead of N"
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
graph: |
  t0 = squeeze.dim(x0, 0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: compile-error}
