format: 1
title: value in log_sigmoid
inputs:
  x0: {dtype: float32, size: [], values: [-25.0]}
graph: |
  t0 = log_sigmoid(x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: value}
