# Upstream: https://github.com/pytorch/pytorch/issues/197893
format: 1
title: alias in mul
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, 1.0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: alias}
