format: 1
title: A scaled softmax
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
graph: |
  a = mul(x, 0.125)
  y = softmax(a, 1)
outputs: [y]
