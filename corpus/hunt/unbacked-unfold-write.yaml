format: 1
title: "compile-error in add_, unfold: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros, dims: [unbacked]}
graph: |
  t0 = unfold(x0, 1, 0, 1)
  t1 = add_.Tensor(t0, 1)
outputs: []
expect:
  - {target: inductor, verdict: compile-error}
