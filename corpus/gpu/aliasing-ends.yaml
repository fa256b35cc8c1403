format: 1
title: "spurious-error in add_, mul: AssertionError: synthetic_base_info must not be None"
calls:
  - {}
  - {x1: {alias: null, fill: zeros}}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [], alias: x0}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = add_.Tensor(x1, 1)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
