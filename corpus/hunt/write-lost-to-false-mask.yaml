# Near upstream: https://github.com/pytorch/pytorch/issues/184263
format: 1
title: value in index_put_
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
  x2: {dtype: bool, size: [], fill: zeros}
  x3: {dtype: float32, size: [1, 2], fill: ones}
graph: |
  t0 = reshape(x3, [-1])
  t1 = index_put_(t0, [x0], x1)
  t2 = index_put_(t1, [x2], x2)
outputs: [x3]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
  - {target: builtin, device: cuda, verdict: inconclusive}
