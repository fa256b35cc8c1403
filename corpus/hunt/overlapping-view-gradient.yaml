format: 1
title: "gradient in add, as_strided"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [5], requires_grad: true, fill: zeros}
graph: |
  t0 = add.Tensor(x0, x0)
  t1 = as_strided(t0, [2, 2], [2, 2])
outputs: [t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: gradient}
