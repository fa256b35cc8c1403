format: 1
title: softshrink rejects an infinite limit
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = softshrink(x0, lambd=inf)
outputs: [t0]
expect:
  - {target: builtin, verdict: pass}
