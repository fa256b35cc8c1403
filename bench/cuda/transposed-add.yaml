format: 1
title: A sum with a transposed operand
device: cuda
inputs:
  x: {dtype: float32, size: [8192, 8192], fill: uniform, seed: 1}
  y: {dtype: float32, size: [8192, 8192], fill: uniform, seed: 2}
graph: |
  t = transpose(y, 0, 1)
  z = add(x, t)
outputs: [z]
