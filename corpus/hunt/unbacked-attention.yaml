# Near upstream: https://github.com/pytorch/pytorch/issues/183834
format: 1
title: "compile-error in scaled_dot_product_attention: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = scaled_dot_product_attention(x0, x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
