format: 1
title: "spurious-error in masked_scatter_: InvalidArgument: [ONNXRuntimeError] : N : INVALID_ARGUMENT : Non-zero status code returned while running ScatterND node. Name:'node_masked_scatter' Status Message: input tensor and indices tensor must"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
  x2: {dtype: bool, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x1, x1)
  t1 = masked_scatter_(t0, x2, x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: spurious-error}
