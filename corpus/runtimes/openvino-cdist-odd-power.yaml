format: 1
title: value in cdist
inputs:
  x0: {dtype: float32, size: [2, 1], fill: arange}
graph: |
  t0 = cdist(x0, x0, p=3.0)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
