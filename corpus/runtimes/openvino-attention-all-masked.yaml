format: 1
title: value in scaled_dot_product_attention
inputs:
  x0: {dtype: float32, size: [1, 1, 1], fill: zeros}
  x1: {dtype: bool, size: [1, 1], fill: zeros}
graph: |
  t0 = scaled_dot_product_attention(x0, x0, x0, attn_mask=x1)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
