format: 1
title: Cancellation inside an in-place operator, which a reciprocal then magnifies
inputs:
  x0: {dtype: float32, size: [33, 3], fill: normal, seed: 890}
  x1: {dtype: float32, size: [], fill: normal, seed: 590}
graph: |
  t0 = addcmul_(x0, x1, x1)
  t1 = pow_.Scalar(t0, -1)
outputs: [t0]
expect:
  - {target: builtin, verdict: inconclusive}
