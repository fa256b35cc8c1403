format: 1
title: value in softplus
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = softplus(x0, beta=2)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
