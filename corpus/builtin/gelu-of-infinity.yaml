format: 1
title: gelu of infinity is NaN in eager on some processors, and float64 cannot settle it
inputs:
  x0: {dtype: float32, size: [2, 1, 2, 2], fill: special, seed: 590}
graph: |
  t0 = conv2d(x0, x0, padding=[1])
  t1 = gelu(t0)
outputs: [t1]
expect:
  - {target: builtin, verdict: inconclusive}
