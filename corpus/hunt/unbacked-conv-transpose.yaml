format: 1
title: "compile-error in conv_transpose2d: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], requires_grad: true, fill: zeros, dims: [auto, auto, auto, unbacked]}
graph: |
  t0 = conv_transpose2d.input(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.11", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
  - {target: builtin, verdict: refused}
