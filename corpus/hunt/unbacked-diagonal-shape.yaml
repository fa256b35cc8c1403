format: 1
title: shape in index
inputs:
  x0: {dtype: bool, size: [2], fill: ones}
  x1: {dtype: float32, size: [2, 1], fill: zeros}
graph: |
  t0 = index.Tensor(x1, [x0])
  t1 = diagonal(t0, offset=1, dim1=1, dim2=0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1", verdict: shape}
