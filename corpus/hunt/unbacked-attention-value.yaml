format: 1
title: "value in check, scaled_dot_product_attention"
inputs:
  x0: {dtype: float32, size: [2, 1], fill: arange, dims: [auto, unbacked]}
  x1: {dtype: float32, size: [2, 1], fill: ones}
graph: |
  check(size(x1, 1) == size(x0, 1))
  t0 = scaled_dot_product_attention(x1, x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
