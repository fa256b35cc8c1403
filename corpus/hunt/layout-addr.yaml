# Upstream: https://github.com/pytorch/pytorch/issues/198364
format: 1
title: "value in addr, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
  x1: {dtype: float32, size: [2], fill: ones}
  x2: {dtype: float32, size: [2], fill: arange}
graph: |
  t0 = addr(x0, x2, x1, beta=0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
