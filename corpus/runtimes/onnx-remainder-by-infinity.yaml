format: 1
title: value in remainder
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = remainder.Scalar(x0, -inf)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: value}
