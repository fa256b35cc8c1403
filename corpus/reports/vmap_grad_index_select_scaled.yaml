format: 1
title: "value in index_add, zeros"
inputs:
  x0: {dtype: int64, size: [1], fill: zeros}
  x1: {dtype: float32, size: [1], fill: ones}
graph: |
  t0 = zeros([])
  t1 = expand(t0, [3])
  t2 = index_add(t1, 0, x0, x1)
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: value}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
