format: 1
title: A scaled softmax
device: cuda
inputs:
  x: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 1}
graph: |
  a = mul(x, 0.125)
  z = softmax(a, 1)
outputs: [z]
