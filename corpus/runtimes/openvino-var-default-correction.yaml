format: 1
title: value in var
inputs:
  x0: {dtype: float32, size: [2], fill: arange}
graph: |
  t0 = var.correction(x0)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
