format: 1
title: shape in masked_select
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
  x1: {dtype: bool, size: [1], fill: ones}
graph: |
  t0 = masked_select(x0, x1)
outputs: [t0]
expect:
  - {target: openvino, verdict: shape}
