format: 1
title: "value in max_pool1d, as_strided"
inputs:
  x0: {dtype: float32, size: [1, 2, 2], stride: [4, 1, 2], fill: arange}
graph: |
  t0 = max_pool1d(x0, [1])
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
