format: 1
title: On a GPU an operand of another dtype is not copied first, so its own strides count
inputs:
  x0: {dtype: int64, size: [1, 2, 2], stride: [1, 0, 6], fill: ones}
  x1: {dtype: float32, size: [2, 2], fill: ones}
graph: |
  t0 = minimum(x1, x0)
outputs: [t0]
