format: 1
title: "value in index, as_strided"
inputs:
  x0: {dtype: int64, size: [2, 2], stride: [1, 2], fill: arange}
  x1: {dtype: float32, size: [4], fill: arange}
graph: |
  t0 = index.Tensor(x1, [x0])
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
