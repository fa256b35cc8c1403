format: 1
title: gradient in view_as
dims: dynamic
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [2], stride: [0], requires_grad: true, fill: zeros}
graph: |
  t0 = view_as(x0, x0)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: gradient}
