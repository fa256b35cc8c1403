# Upstream: https://github.com/pytorch/pytorch/issues/198102
format: 1
title: "value in add_, unfold"
inputs:
  x0: {dtype: float32, size: [1], fill: ones}
graph: |
  t0 = unfold(x0, 0, 0, 1)
  t1 = add_.Tensor(t0, 1)
outputs: [x0]
expect:
  - {target: inductor, verdict: value}
