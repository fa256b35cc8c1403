format: 1
title: value in addmv
inputs:
  x0: {dtype: float32, size: [2], fill: ones}
  x1: {dtype: float32, size: [2, 2], fill: arange}
graph: |
  t0 = transpose.int(x1, 0, -1)
  t1 = addmv(x0, t0, x0)
outputs: [t1]
expect:
  - {target: onnxruntime, verdict: value}
