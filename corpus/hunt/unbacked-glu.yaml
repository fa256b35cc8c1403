format: 1
title: "compile-error in glu: lowering aten.glu.default: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [2], fill: zeros, dims: [unbacked]}
graph: |
  t0 = glu(x0)
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
