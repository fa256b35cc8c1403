# Near upstream: https://github.com/pytorch/pytorch/issues/198101
format: 1
title: value in user_kernel
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  user_kernel(x0)
outputs: [t0]
expect:
  - {target: inductor, verdict: value}
