format: 1
title: "compile-error in check: TypeError: Cannot convert symbols to int"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
  x1: {dtype: float32, size: [1], fill: zeros}
graph: |
  check(size(x1, 0) == size(x0, 0))
  t0 = mul.Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
