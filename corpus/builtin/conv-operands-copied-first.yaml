format: 1
title: A convolution looks at its operands' strides again after it has copied them
inputs:
  x0: {dtype: float32, size: [2, 1, 1], stride: [3, 1, 3], fill: zeros}
graph: |
  t0 = conv1d(x0, x0, padding=[1])
outputs: [t0]
