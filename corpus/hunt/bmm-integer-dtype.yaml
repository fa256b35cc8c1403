# Upstream: https://github.com/pytorch/pytorch/issues/191308
format: 1
title: dtype in bmm
inputs:
  x0: {dtype: int32, size: [1, 1, 2], fill: zeros}
  x1: {dtype: int32, size: [1, 2, 2], fill: zeros}
graph: |
  t0 = bmm(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: dtype}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
  - {target: builtin, device: cuda, verdict: inconclusive}
