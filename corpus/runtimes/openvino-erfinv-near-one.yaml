format: 1
title: value in erfinv
inputs:
  x0: {dtype: float32, size: [], values: [0.999]}
graph: |
  t0 = erfinv(x0)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
