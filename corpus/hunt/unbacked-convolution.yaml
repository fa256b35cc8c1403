format: 1
title: "compile-error in conv2d: lowering aten.convolution.default: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = conv2d(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
