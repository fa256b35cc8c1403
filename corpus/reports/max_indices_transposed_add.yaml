format: 1
title: "value in add, max"
inputs:
  x0: {dtype: float32, size: [8], stride: [8], fill: zeros}
  x1: {dtype: float32, size: [2, 8], fill: arange}
graph: |
  t0 = add.Tensor(x0, x1)
  t1, t2 = max.dim(t0, 1)
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: value}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
