format: 1
title: "compile-error in arange, item, roll: a guard on a data-dependent size"
inputs:
  x0: {dtype: int64, size: [], fill: ones}
graph: |
  t0 = item(x0)
  t1 = arange(t0)
  t2 = roll(t1, [0])
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.15", verdict: compile-error}
