format: 1
title: value in mean
dims: dynamic
options: {inductor.triton.prefer_nd_tiling: true, inductor.triton.tile_reductions: true}
inputs:
  x0: {dtype: float32, size: [3, 2, 5], fill: ones}
graph: |
  t0 = mean.dim(x0, [0, 2])
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: value}
