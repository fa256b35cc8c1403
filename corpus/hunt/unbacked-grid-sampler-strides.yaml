format: 1
title: stride in grid_sampler
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], fill: zeros, dims: [auto, unbacked]}
  x1: {dtype: float32, size: [1, 2, 2, 2], stride: [8, 1, 2, 4], fill: zeros}
graph: |
  t0 = grid_sampler(x0, x1, 0, 0, False)
outputs: [t0]
expect:
  - {target: inductor, verdict: stride}
