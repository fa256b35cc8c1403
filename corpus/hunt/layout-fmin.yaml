format: 1
title: stride in fmin
inputs:
  x0: {dtype: float32, size: [2, 2], fill: zeros}
  x1: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = fmin(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: stride}
