format: 1
title: the product of two conjugated vectors is lazily conjugated
inputs:
  x0: {dtype: complex64, size: [1], conj: true, fill: zeros}
graph: |
  t0 = matmul(x0, x0)
outputs: [t0]
