format: 1
title: The strides of an empty result decide whether it can be bit-cast
inputs:
  x0: {dtype: float32, size: [0], fill: zeros}
  x1: {dtype: float32, size: [1, 2, 1], stride: [3, 3, 2], fill: zeros}
graph: |
  t0 = add.Tensor(x1, x0)
  t1 = view.dtype(t0, int64)
outputs: [t1]
