format: 1
title: "value in logical_and, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: integers, seed: 2}
  x1: {dtype: float32, size: [], fill: ones}
graph: |
  t0 = logical_and(x1, x0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
