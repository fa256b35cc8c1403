format: 1
title: "layout-assert in lt, where: unexpected size or stride of an input"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [2, 1, 2], stride: [1, 4, 2], requires_grad: true, fill: zeros, dims: [unbacked]}
graph: |
  t0 = lt.Scalar(x0, 0)
  t1 = where.self(t0, x0, t0)
outputs: [t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: layout-assert}
