format: 1
title: shape in vstack
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = vstack([x0])
outputs: [t0]
expect:
  - {target: openvino, verdict: shape}
