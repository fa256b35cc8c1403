format: 1
title: The mean squared error of each row
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
  z: {dtype: float32, size: [1024, 1024], fill: normal, seed: 2}
graph: |
  d = sub(x, z)
  s = mul(d, d)
  y = mean(s, [1])
outputs: [y]
