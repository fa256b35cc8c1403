format: 1
title: dtype in abs
inputs:
  x0: {dtype: float16, size: [], fill: zeros}
graph: |
  t0 = abs(x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: dtype}
