# Upstream: https://github.com/pytorch/pytorch/issues/196468
format: 1
title: "value in div, matmul, softmax"
inputs:
  x0: {dtype: float32, size: [1, 1, 2, 2], fill: arange}
graph: |
  t0 = transpose.int(x0, -2, -1)
  t1 = matmul(x0, t0)
  t2 = div.Tensor(t1, 8.0)
  t3 = softmax.int(t2, -2)
  t4 = matmul(t3, x0)
outputs: [t4]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
