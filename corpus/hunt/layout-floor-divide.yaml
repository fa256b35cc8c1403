# Upstream: https://github.com/pytorch/pytorch/issues/198364
format: 1
title: "value in floor_divide, as_strided"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [2, 2], stride: [1, 2], fill: integers, seed: 1}
graph: |
  t0 = floor_divide(x1, x0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
