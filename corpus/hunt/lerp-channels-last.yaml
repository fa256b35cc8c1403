format: 1
title: "compile-error in lerp: RuntimeError: required rank N tensor to use channels_last format"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], stride: [8, 1, 4, 2], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = lerp.Scalar(x0, x1, 0.5)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.11", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
