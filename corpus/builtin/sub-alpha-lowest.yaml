format: 1
title: sub negates its alpha, which must still fit
inputs:
  x0: {dtype: int16, size: [], fill: zeros}
graph: |
  t0 = sub.Tensor(x0, x0, alpha=-32768)
outputs: [t0]
expect:
  - {target: builtin, verdict: pass}
