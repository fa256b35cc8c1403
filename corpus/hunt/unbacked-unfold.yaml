format: 1
title: "compile-error in unfold: lowering aten.unfold.default: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
graph: |
  t0 = unfold(x0, 0, 0, 1)
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
