# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in _weight_norm: RuntimeError: expected scalar type Float but found Double"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
  x1: {dtype: float64, size: [], fill: zeros}
graph: |
  t0 = _weight_norm(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
