format: 1
title: "compile-error in as_strided, mul: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1], requires_grad: true, fill: zeros, dims: [unbacked]}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = as_strided(t0, [], [])
outputs: [t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
