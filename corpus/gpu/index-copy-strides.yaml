format: 1
title: stride in index_copy_
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
  x1: {dtype: float32, size: [1, 2], fill: zeros}
  x2: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = index_copy_(x0, 0, x2, x1)
  t1 = mul.Tensor(x0, x0)
outputs: [t1]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: stride}
