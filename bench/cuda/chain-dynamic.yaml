format: 1
title: A gate on dynamic sizes
device: cuda
calls: [{n: 16384, m: 4096}]
dims: dynamic
inputs:
  x: {dtype: float32, size: [n, m], fill: uniform, seed: 1}
  y: {dtype: float32, size: [n, m], fill: uniform, seed: 2}
graph: |
  a = sigmoid(x)
  b = mul(a, y)
  z = add(b, x)
outputs: [z]
