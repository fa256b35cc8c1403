format: 1
title: "value in logaddexp, as_strided"
inputs:
  x0: {dtype: float32, size: [1, 1, 2], stride: [1, 2, 1], fill: zeros}
  x1: {dtype: float32, size: [1, 2, 1], fill: arange}
graph: |
  t0 = logaddexp(x0, x1)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
