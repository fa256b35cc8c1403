format: 1
title: A matrix plus another one, transposed
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
  z: {dtype: float32, size: [1024, 1024], fill: normal, seed: 2}
graph: |
  a = t(z)
  y = add(x, a)
outputs: [y]
