format: 1
title: "value in special_xlog1py, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2], fill: ones}
  x1: {dtype: float32, size: [2, 2], stride: [1, 2], fill: arange}
graph: |
  t0 = special_xlog1py(x0, x1)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
