format: 1
title: "value in one_hot, as_strided"
inputs:
  x0: {dtype: int64, size: [2, 2], stride: [1, 2], fill: integers, range: [0, 2], seed: 1}
graph: |
  t0 = one_hot(x0, num_classes=3)
  t1 = as_strided(t0, [4], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
