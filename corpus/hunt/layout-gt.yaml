format: 1
title: "value in gt, as_strided"
inputs:
  x0: {dtype: int64, size: [2, 2], stride: [1, 2], fill: integers, seed: 1}
  x1: {dtype: float16, size: [2, 2], stride: [9, 9], fill: zeros}
graph: |
  t0 = gt.Tensor(x1, x0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
