format: 1
title: Eager's running mean of an infinity depends on the order, so it does not count
inputs:
  x0: {dtype: float32, size: [2], fill: special, seed: 970}
graph: |
  t0, t1 = var_mean.correction(x0)
outputs: [t1]
expect:
  - {target: builtin, verdict: inconclusive}
