format: 1
title: "crash in expand_as: killed by a signal: Segmentation fault"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = expand_as(x0, x0)
outputs: [t0]
expect:
  - {target: openvino, verdict: crash}
