# Upstream: https://github.com/pytorch/pytorch/issues/194547
format: 1
title: dtype in normal
inputs:
  x0: {dtype: float16, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = normal.Tensor_Tensor(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: dtype}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
