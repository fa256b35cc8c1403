format: 1
title: "value in copy_, flip, as_strided"
inputs:
  x0: {dtype: float32, size: [2], fill: arange}
graph: |
  t0 = as_strided(x0, [1, 1, 2], [0, 0, 1])
  t1 = add_.Tensor(t0, 1)
  t2 = flip(t1, [2])
  t3 = copy_(t1, t2)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
