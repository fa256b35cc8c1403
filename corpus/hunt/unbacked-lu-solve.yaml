format: 1
title: "compile-error in logdet: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1], requires_grad: true, fill: ones, dims: [unbacked]}
graph: |
  t0 = logdet(x0)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.15", verdict: compile-error}
