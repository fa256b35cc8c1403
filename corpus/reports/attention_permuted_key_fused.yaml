format: 1
title: "value in matmul, mul, softmax"
inputs:
  x0: {dtype: float32, size: [2, 1, 2], fill: ones}
  x1: {dtype: float32, size: [2, 2, 2, 2], fill: arange}
  x2: {dtype: float32, size: [2, 2, 2], fill: arange}
graph: |
  t0 = permute(x1, [0, 2, 3, 1])
  t1 = matmul(x0, t0)
  t2 = mul.Tensor(t1, 0.35)
  t3 = softmax.int(t2, -1)
  t4 = matmul(t3, x2)
outputs: [t4]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
