format: 1
title: "missing-error in index_reduce_: RuntimeError: index_reduce(): Expected reduce to be one of prod, mean, amax or amin but got sum."
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = index_reduce_(x1, 0, x0, x0, "sum")
outputs: []
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
