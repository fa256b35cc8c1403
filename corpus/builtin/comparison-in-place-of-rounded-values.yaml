format: 1
title: An in-place comparison, whose result is a float, of values that rounding may make equal
inputs:
  x0: {dtype: float32, size: [65], fill: normal, seed: 111}
graph: |
  t0 = abs(x0)
  t1 = cosh(t0)
  acosh_(t1)
  abs_(t1)
  eq_(t1, x0)
outputs: [t1]
expect:
  - {target: builtin, verdict: inconclusive}
