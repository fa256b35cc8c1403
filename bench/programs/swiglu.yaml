format: 1
title: A gated SiLU
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
  g: {dtype: float32, size: [1024, 1024], fill: normal, seed: 2}
graph: |
  a = silu(g)
  y = mul(a, x)
outputs: [y]
