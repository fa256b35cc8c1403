format: 1
title: Eager rounds log1p of the least subnormal to zero, which a truth value shows
inputs:
  x0: {dtype: int64, size: [1], fill: ones}
graph: |
  t0 = view.dtype(x0, float32)
  t1 = log1p(t0)
  t2 = logical_or(t1, t1)
outputs: [t2]
expect:
  - {target: builtin, verdict: inconclusive}
