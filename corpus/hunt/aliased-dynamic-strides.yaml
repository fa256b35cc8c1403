# Near upstream: https://github.com/pytorch/pytorch/issues/193416
format: 1
title: "compile-error in add_, view_as: TypeError: mul expected N arguments, got N"
calls:
  - {s0: 1, s1: 1, x1: {size: [], stride: null, alias: null, fill: zeros}}
  - {s0: 16, s1: 4}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [1, 2, 2], stride: [s0, 8, s1], alias: x0}
graph: |
  t0 = add_.Tensor(x0, 1)
  t1 = view_as(x1, x1)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
