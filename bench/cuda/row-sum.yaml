format: 1
title: Sums of squares along rows
device: cuda
inputs:
  x: {dtype: float32, size: [32768, 4096], fill: uniform, seed: 1}
graph: |
  a = mul(x, x)
  z = sum(a, [1])
outputs: [z]
