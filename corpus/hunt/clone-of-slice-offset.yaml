# Upstream: https://github.com/pytorch/pytorch/issues/197489
format: 1
title: stride in clone
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = slice.Tensor(t0, start=1)
  t2 = clone(t1)
outputs: [t2]
expect:
  - {target: inductor, verdict: stride}
