# Near upstream: https://github.com/pytorch/pytorch/issues/76870
format: 1
title: dtype in soft_margin_loss
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float64, size: [], fill: zeros}
graph: |
  t0 = soft_margin_loss(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, verdict: dtype}
