format: 1
title: "compile-error in adaptive_avg_pool2d: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], requires_grad: true, fill: zeros, dims: [unbacked]}
graph: |
  t0 = adaptive_avg_pool2d(x0, [1, 2])
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
