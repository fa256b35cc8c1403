format: 1
title: "compile-error in masked_select: a guard on a data-dependent size"
inputs:
  x0: {dtype: bool, size: [], fill: zeros}
  x1: {dtype: float32, size: [1], requires_grad: true, fill: zeros, dims: [unbacked]}
graph: |
  t0 = masked_select(x1, x0)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
