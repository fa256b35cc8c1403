# Near upstream: https://github.com/pytorch/pytorch/issues/133512
format: 1
title: "alias in add_, contiguous, view_as"
inputs:
  x0: {dtype: float32, size: [2], stride: [2], fill: zeros}
graph: |
  t0 = add_.Tensor(x0, 1)
  t1 = view_as(t0, t0)
  t2 = contiguous(t1)
outputs: [t2]
expect:
  - {target: inductor, verdict: alias}
