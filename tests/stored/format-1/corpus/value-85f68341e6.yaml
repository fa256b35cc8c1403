format: 1
title: value in max
inputs:
  x0: {dtype: float32, size: [], values: [-1.0]}
graph: |
  t0 = max(x0)
outputs: [t0]
expect:
  - {target: builtin, verdict: value}
