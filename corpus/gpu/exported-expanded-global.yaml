format: 2
title: "value in mul (with export, global)"
calls:
  - {with: {export: true}}
inputs:
  x0: {dtype: float32, size: [3, 2], stride: [0, 4], fill: arange}
homes: {x0: global}
graph: |
  t0 = mul.Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: value}
  - {target: builtin, verdict: refused}
