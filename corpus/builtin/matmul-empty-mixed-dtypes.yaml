format: 1
title: matmul of an empty operand and one of another dtype, which eager lets through
inputs:
  x0: {dtype: float32, size: [0, 1], fill: zeros}
  x1: {dtype: float16, size: [1, 1, 1], fill: zeros}
graph: |
  t0 = matmul(x0, x1)
outputs: [t0]
