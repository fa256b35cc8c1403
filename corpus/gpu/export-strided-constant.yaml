format: 2
title: "spurious-error in mul (with export): RuntimeError: We ran into an error when deserializing the saved file. Please check the warnings above for possible errors."
calls:
  - {with: {export: true}}
inputs:
  x0: {dtype: float32, size: [2], stride: [2], fill: zeros, role: constant}
graph: |
  t0 = mul.Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
  - {target: builtin, verdict: refused}
