format: 2
title: value in scan
calls:
  - {with: {grad: false}}
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
  x1: {dtype: float32, size: [1, 1], fill: zeros}
  x2: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0, t1 = scan([x2], [x0])
    add_.Tensor(x1, 1)
    t2 = mul.Tensor(t0, t0)
    t3 = mul.Tensor(t0, t0)
  t4, t5 = end([t2, t3])
outputs: [t5]
expect:
  - {target: inductor, torch: "<2.11", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: value}
