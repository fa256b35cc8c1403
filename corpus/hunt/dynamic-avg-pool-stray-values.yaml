# Near upstream: https://github.com/pytorch/pytorch/issues/196681
format: 1
title: "value in avg_pool3d, fmax"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [1, 2, 2, 2], fill: zeros}
  x1: {dtype: float32, size: [15, 1], fill: zeros}
graph: |
  t0 = avg_pool3d(x0, [1, 2, 1])
  t1 = fmax(x1, t0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
