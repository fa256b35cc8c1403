# Near upstream: https://github.com/pytorch/pytorch/issues/141017
format: 1
title: shape in multilabel_margin_loss
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = multilabel_margin_loss(x0, x1, reduction=0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: shape}
