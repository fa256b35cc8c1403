format: 1
title: Five elementwise operators on two tensors
device: cuda
inputs:
  x: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 1}
  y: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 2}
graph: |
  a = mul(x, y)
  b = add(a, 1.5)
  c = relu(b)
  d = sub(c, y)
  z = mul(d, x)
outputs: [z]
