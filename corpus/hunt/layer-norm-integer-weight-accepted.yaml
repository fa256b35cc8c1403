# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in layer_norm: RuntimeError: mixed dtype (CPU): expect parameter to have scalar type of Float"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
  x1: {dtype: int64, size: [1], fill: zeros}
graph: |
  t0 = layer_norm(x0, [1], weight=x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
