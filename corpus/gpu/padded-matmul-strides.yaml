format: 1
title: stride in scaled_dot_product_attention
options: {inductor.force_shape_pad: true}
inputs:
  x0: {dtype: float32, size: [1, 2], fill: zeros}
  x1: {dtype: float32, size: [2, 2], fill: zeros}
graph: |
  t0 = scaled_dot_product_attention(x1, x0, x0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: stride}
