format: 2
title: "gradient in checkpoint, dropout"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  checkpoint()
    t0 = dropout(x0, 0.25, True)
  t1 = end([t0])
outputs: [t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: eager, torch: "<2.14.1", verdict: pass}
  - {target: eager, torch: ">=2.14.1", verdict: gradient}
