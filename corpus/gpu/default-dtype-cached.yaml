format: 2
title: dtype in div (with default_dtype)
calls:
  - {with: {default_dtype: float64}}
  - {}
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = div.Tensor(x0, 1)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: dtype}
  - {target: builtin, verdict: refused}
