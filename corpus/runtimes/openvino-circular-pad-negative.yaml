format: 1
title: shape in pad
inputs:
  x0: {dtype: float32, size: [1, 1, 2, 1], fill: zeros}
graph: |
  t0 = pad(x0, [0, 0, -1, 0], mode="circular")
outputs: [t0]
expect:
  - {target: openvino, verdict: shape}
