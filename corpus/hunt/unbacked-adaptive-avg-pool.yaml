format: 1
title: "compile-error in adaptive_avg_pool1d: lowering aten._adaptive_avg_pool2d.default: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = adaptive_avg_pool1d(x0, [0])
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
