format: 1
title: abs_ rejects a complex target
inputs:
  x0: {dtype: complex64, size: [0], fill: zeros}
graph: |
  t0 = abs_(x0)
outputs: []
expect:
  - {target: builtin, verdict: pass}
