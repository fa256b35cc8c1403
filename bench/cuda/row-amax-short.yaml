format: 1
title: The largest magnitude in each of many short rows
device: cuda
inputs:
  x: {dtype: float32, size: [1048576, 128], fill: uniform, seed: 1}
graph: |
  a = abs(x)
  z = amax(a, [1])
outputs: [z]
