format: 1
title: "crash in einsum: killed by a signal: Aborted"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
  x1: {dtype: float32, size: [2, 0, 1], fill: zeros}
graph: |
  t0 = einsum("te,eto->to", [x0, x1])
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: crash}
