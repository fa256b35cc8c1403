format: 1
title: "layout-assert in nansum: unexpected size or stride of an input"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [2, 2, 2], stride: [2, 4, 1], requires_grad: true, fill: zeros, dims: [auto, auto, unbacked]}
graph: |
  t0 = nansum(x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: layout-assert}
  - {target: builtin, verdict: refused}
