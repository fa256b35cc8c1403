format: 1
title: "compile-error in avg_pool1d: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1], fill: zeros, dims: [unbacked, auto, unbacked]}
graph: |
  t0 = avg_pool1d(x0, [1])
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
