# Upstream: https://github.com/pytorch/pytorch/issues/198102
format: 1
title: "value in add_, unfold"
inputs:
  x0: {dtype: float32, size: [2], fill: ones}
graph: |
  t0 = unfold(x0, 0, 1, 2)
  t1 = add_.Tensor(t0, 1)
outputs: [x0]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
