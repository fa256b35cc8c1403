format: 1
title: "compile-error in conv2d, as_strided: RuntimeError: more than one element of the written-to tensor refers to a single memory location"
options: {inductor.freezing: true}
calls:
  - {with: {grad: false}}
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], fill: zeros}
  x1: {dtype: float32, size: [2], stride: [0], fill: zeros}
graph: |
  t0 = conv2d(x0, x0)
  t1 = as_strided(x1, [], [])
outputs: [t0, t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: compile-error}
