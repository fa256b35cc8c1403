format: 1
title: A residual sum and its layer norm
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
  r: {dtype: float32, size: [1024, 1024], fill: normal, seed: 2}
  w: {dtype: float32, size: [1024], fill: normal, seed: 3}
  b: {dtype: float32, size: [1024], fill: normal, seed: 4}
graph: |
  a = add(x, r)
  y = layer_norm(a, [1024], w, b)
outputs: [y]
