# Upstream: https://github.com/pytorch/pytorch/issues/198364
format: 1
title: "value in copysign, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2], fill: arange}
  x1: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = copysign.Tensor(x0, x1)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
