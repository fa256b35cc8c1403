# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in heaviside: RuntimeError: heaviside is not yet implemented for tensors with different dtypes."
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = heaviside(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
