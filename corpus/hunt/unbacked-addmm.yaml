format: 1
title: "compile-error in addmm_, check: a guard on a data-dependent size"
calls:
  - {s0: 1}
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros, dims: [auto, unbacked]}
  x1: {dtype: float32, size: [1, 1], fill: zeros, dims: [dynamic, unbacked]}
graph: |
  check(size(x1, 1) == s0)
  t0 = addmm_(x1, x0, x0)
outputs: []
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
