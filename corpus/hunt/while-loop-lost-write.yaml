format: 2
title: "value in lt, ones, while_loop"
calls:
  - {with: {grad: false}}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0, t1 = while_loop(1, [x0])
    t2 = lt.Scalar(t1, 1.0)
  do(t2)
    add_.Tensor(x1, 1)
    t3 = ones([])
  t4 = end([t3])
outputs: [x1]
expect:
  - {target: inductor, torch: "<2.11", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: value}
