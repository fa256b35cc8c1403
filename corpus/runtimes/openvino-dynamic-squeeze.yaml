format: 1
title: shape in squeeze
calls:
  - {s0: 2}
inputs:
  x0: {dtype: float32, size: [s0], fill: zeros}
graph: |
  t0 = squeeze.dim(x0, 0)
outputs: [t0]
expect:
  - {target: openvino, verdict: shape}
