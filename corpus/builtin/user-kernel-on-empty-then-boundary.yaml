format: 1
title: A user's kernel on an empty tensor that a later piece reads
inputs:
  x0: {dtype: float32, size: [0, 1], fill: zeros}
  x1: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = triu(x0)
  user_kernel(t0)
  boundary()
  t1 = matmul(t0, x1)
outputs: [t1]
