# Upstream: https://github.com/pytorch/pytorch/issues/139789
format: 1
title: "value in add_, mul"
calls:
  - {}
  - {x1: {alias: x0}}
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
  x1: {dtype: float32, size: [2], stride: [2], fill: zeros}
graph: |
  t0 = add_.Tensor(x1, 1)
  t1 = mul.Tensor(x0, x0)
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
