format: 2
title: "gradient in forward_mode, hooked, sub"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  t0 = sub.Tensor(x0, 1)
  t1 = forward_mode([x0], [t0])
    t2 = sub.Tensor(t1, 0)
  t3, t4 = end([t2])
  t5 = hooked(t0, 0.5)
outputs: [t4, t5]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.11", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: gradient}
