# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in nll_loss_nd: RuntimeError: expected target dtype to be Long or Byte, but got Int"
inputs:
  x0: {dtype: float32, size: [1, 1, 1], fill: zeros}
  x1: {dtype: int32, size: [1, 1], fill: zeros}
graph: |
  t0 = nll_loss_nd(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
