format: 1
title: value in special_erfcx
inputs:
  x0: {dtype: float32, size: [], values: [3.0]}
graph: |
  t0 = special_erfcx(x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: value}
