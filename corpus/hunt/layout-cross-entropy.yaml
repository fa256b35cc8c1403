format: 1
title: "value in cross_entropy_loss, as_strided"
inputs:
  x0: {dtype: int64, size: [1, 2, 3], stride: [2, 1, 1], fill: zeros}
  x1: {dtype: float32, size: [1, 2, 2, 3], fill: integers, seed: 0}
graph: |
  t0 = cross_entropy_loss(x1, x0, reduction=0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
