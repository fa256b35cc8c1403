format: 1
title: "value in im2col, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2, 1, 1], stride: [1, 2, 4, 1], fill: arange}
graph: |
  t0 = im2col(x0, [1, 1], [1, 1], [0, 0], [1, 1])
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
