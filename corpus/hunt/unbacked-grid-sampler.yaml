format: 1
title: "compile-error in grid_sampler: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 2], stride: [2, 1, 2, 1], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = grid_sampler(x0, x0, 0, 0, False)
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
