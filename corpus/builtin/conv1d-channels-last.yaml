format: 1
title: conv1d is conv2d with a height of 1, and can come out channels last
inputs:
  x0: {dtype: float32, size: [2, 1, 2], stride: [2, 1, 1], fill: zeros}
graph: |
  t0 = conv1d(x0, x0, padding=[1])
outputs: [t0]
