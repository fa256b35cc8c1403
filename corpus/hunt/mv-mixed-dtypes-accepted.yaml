# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in mv: RuntimeError: addmv input tensors must have the same dtype, but got Double, Float, and Double"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
  x1: {dtype: float64, size: [1], fill: zeros}
graph: |
  t0 = mv(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, verdict: missing-error}
