# Upstream: https://github.com/pytorch/pytorch/issues/198095
format: 1
title: "value in add_, select"
inputs:
  x0: {dtype: float32, size: [2], fill: arange}
  x1: {dtype: float32, size: [1], offset: 1, alias: x0}
graph: |
  add_.Tensor(x0, 1)
  t0 = select.int(x1, 0, 0)
outputs: [t0]
expect:
  - {target: inductor, verdict: value}
