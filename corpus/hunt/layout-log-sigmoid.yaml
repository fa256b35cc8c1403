format: 1
title: "value in log_sigmoid, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: arange}
graph: |
  t0 = log_sigmoid(x0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
