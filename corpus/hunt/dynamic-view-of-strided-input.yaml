# Near upstream: https://github.com/pytorch/pytorch/issues/133512
format: 1
title: "value in add_, view_as"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2], stride: [2], fill: zeros}
graph: |
  t0 = view_as(x0, x0)
  t1 = add_.Tensor(t0, 1)
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
