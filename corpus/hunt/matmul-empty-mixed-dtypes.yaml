format: 1
title: "spurious-error in matmul: RuntimeError: expected scalar type torch.floatN but found torch.floatN"
inputs:
  x0: {dtype: float16, size: [0, 1, 1], fill: zeros}
  x1: {dtype: float32, size: [1, 1], fill: zeros}
graph: |
  t0 = matmul(x1, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.11", verdict: dtype}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: spurious-error}
