format: 1
title: "value in index_fill, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 3], fill: ones}
  x1: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = index_fill.int_Scalar(x0, -2, x1, 0)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: value}
