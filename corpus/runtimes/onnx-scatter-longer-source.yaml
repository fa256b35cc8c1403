format: 1
title: "spurious-error in scatter: InvalidArgument: [ONNXRuntimeError] : N : INVALID_ARGUMENT : Non-zero status code returned while running ScatterElements node. Name:'node_scatter' Status Message: Indices vs updates dimensions differs"
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
  x1: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = scatter.src(x0, 0, x1, x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: spurious-error}
