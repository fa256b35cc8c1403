format: 1
title: value in var_mean
options: {inductor.triton.persistent_reductions: false, inductor.triton.prefer_nd_tiling: true, inductor.triton.tile_reductions: true}
inputs:
  x2: {dtype: float64, size: [3, 3, 4], fill: ones}
graph: |
  t5, t6 = var_mean.correction(x2, dim=[0, 2])
outputs: [t6]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: value}
