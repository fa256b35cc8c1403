# Near upstream: https://github.com/pytorch/pytorch/issues/185464
format: 1
title: value in multilabel_margin_loss
inputs:
  x0: {dtype: float32, size: [5], fill: special, seed: 920}
  x1: {dtype: int64, size: [5], fill: zeros}
graph: |
  t0 = multilabel_margin_loss(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
