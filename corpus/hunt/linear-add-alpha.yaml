# Near upstream: https://github.com/pytorch/pytorch/issues/167313
format: 1
title: "value in add, linear"
inputs:
  x0: {dtype: float32, size: [2, 2], fill: ones}
graph: |
  t0 = linear(x0, x0)
  t1 = add.Tensor(t0, t0, alpha=0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
