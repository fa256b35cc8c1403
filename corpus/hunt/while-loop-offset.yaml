format: 2
title: "stride in lt, while_loop"
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  t0, t1 = while_loop(2, [x0])
    t2 = lt.Scalar(t0, 2)
  do(t2)
    t3 = mul.Tensor(t1, t1)
  t4 = end([t3])
outputs: [t4]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: stride}
