format: 1
title: "compile-error in zero_: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [2, 1], stride: [1, 2], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = zero_(x0)
outputs: []
expect:
  - {target: inductor, verdict: compile-error}
