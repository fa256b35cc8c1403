# Upstream: https://github.com/pytorch/pytorch/issues/192668
format: 1
title: "value in batch_norm, as_strided"
inputs:
  x0: {dtype: float32, size: [2], fill: arange}
  x1: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = batch_norm(x1, x0, x0, None, None, True, 0.5, 1.0, True)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
