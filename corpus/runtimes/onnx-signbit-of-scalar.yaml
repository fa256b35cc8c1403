format: 1
title: shape in signbit
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = signbit(x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: shape}
