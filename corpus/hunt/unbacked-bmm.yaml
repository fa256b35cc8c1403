format: 1
title: "compile-error in scaled_dot_product_attention: lowering aten.bmm.default: a guard on a data-dependent size"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros, dims: [unbacked]}
  x1: {dtype: float32, size: [2, 1], fill: zeros}
  x2: {dtype: float32, size: [1, 2, 2], fill: zeros}
graph: |
  t0 = scaled_dot_product_attention(x0, x1, x2)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: compile-error}
