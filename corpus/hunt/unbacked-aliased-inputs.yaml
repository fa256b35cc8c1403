format: 1
title: "compile-error in add_: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
  x1: {dtype: float32, size: [], alias: x0}
graph: |
  add_.Tensor(x0, 1)
  t0 = add_.Tensor(x1, 1)
outputs: []
expect:
  - {target: inductor, verdict: compile-error}
