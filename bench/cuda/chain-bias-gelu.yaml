format: 1
title: A broadcast bias, and GELU
device: cuda
inputs:
  x: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 1}
  bias: {dtype: float32, size: [4096], fill: uniform, seed: 2}
graph: |
  a = add(x, bias)
  b = gelu(a)
  z = mul(b, 0.5)
outputs: [z]
