format: 1
title: Attention on rank 3 takes the fused kernel in newer PyTorch, and follows the query's strides
inputs:
  x0: {dtype: float32, size: [2, 2, 1], stride: [1, 2, 1], fill: zeros}
  x1: {dtype: float32, size: [2, 1, 1], fill: zeros}
graph: |
  t0 = scaled_dot_product_attention(x0, x1, x1)
outputs: [t0]
