format: 1
title: value in slice_scatter
inputs:
  x0: {dtype: float32, size: [2], stride: [0], fill: zeros}
  x1: {dtype: float32, size: [2], fill: arange}
graph: |
  t0 = slice_scatter(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: value}
