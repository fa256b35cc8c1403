format: 1
title: value in grid_sampler
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 5], offset: 3, fill: special, seed: 360}
  x1: {dtype: float32, size: [1, 1, 1, 2], fill: zeros}
graph: |
  t0 = grid_sampler(x0, x1, 0, 0, True)
outputs: [t0]
expect:
  - {target: inductor, verdict: value}
