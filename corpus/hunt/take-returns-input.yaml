format: 1
title: alias in take
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = take(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: alias}
