format: 1
title: value in pairwise_distance
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = pairwise_distance(x0, x0, eps=0.1)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
