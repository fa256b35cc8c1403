format: 1
title: "compile-error in scatter_add_: ValueError: atomic_add does not support intN"
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: int16, size: [], fill: zeros}
  x2: {dtype: int16, size: [], fill: zeros}
graph: |
  t0 = scatter_add_(x2, 0, x0, x1)
outputs: []
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
