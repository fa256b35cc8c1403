format: 1
title: shape in multi_margin_loss
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = multi_margin_loss(x1, x0, reduction=0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: shape}
