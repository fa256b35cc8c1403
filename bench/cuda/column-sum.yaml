format: 1
title: Sums along columns
device: cuda
inputs:
  x: {dtype: float32, size: [32768, 4096], fill: uniform, seed: 1}
graph: |
  z = sum(x, [0])
outputs: [z]
