format: 1
title: One sum of products
device: cuda
inputs:
  x: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 1}
  y: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 2}
graph: |
  a = mul(x, y)
  z = sum(a)
outputs: [z]
