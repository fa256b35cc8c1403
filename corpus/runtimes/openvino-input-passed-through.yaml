format: 1
title: value in to
calls:
  - {s0: 3}
  - {s0: 2}
inputs:
  x0: {dtype: float32, size: [s0], fill: zeros}
graph: |
  t0 = to.dtype(x0, float32)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
