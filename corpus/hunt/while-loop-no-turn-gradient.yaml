format: 2
title: "gradient in gt, while_loop"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  t0, t1 = while_loop(0, [x0])
    t2 = gt.Scalar(t1, 1.0)
  do(t2)
    t3 = mul.Tensor(t1, t1)
  t4 = end([t3])
outputs: [t4]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: gradient}
