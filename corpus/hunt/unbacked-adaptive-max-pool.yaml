format: 1
title: "compile-error in adaptive_max_pool2d: lowering aten.adaptive_max_pool2d.default: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1], fill: zeros, dims: [auto, dynamic, unbacked]}
graph: |
  t0, t1 = adaptive_max_pool2d(x0, [2, 1])
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
