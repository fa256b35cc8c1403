format: 1
title: Bias, GELU and a residual sum
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
  b: {dtype: float32, size: [1024], fill: normal, seed: 2}
  r: {dtype: float32, size: [1024, 1024], fill: normal, seed: 3}
graph: |
  a = add(x, b)
  g = gelu(a)
  y = add(g, r)
outputs: [y]
