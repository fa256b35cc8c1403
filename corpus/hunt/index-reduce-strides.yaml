# Near upstream: https://github.com/pytorch/pytorch/issues/133512
format: 1
title: stride in index_reduce_
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: float32, size: [2, 2, 1], fill: zeros}
  x2: {dtype: float32, size: [2, 2, 1], stride: [1, 2, 1], fill: zeros}
graph: |
  t0 = mul.Tensor(x2, x2)
  t1 = index_reduce_(t0, 2, x0, x1, "amin")
outputs: [t0]
expect:
  - {target: inductor, verdict: stride}
