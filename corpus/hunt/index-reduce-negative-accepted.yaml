# Near upstream: https://github.com/pytorch/pytorch/issues/185885
format: 1
title: "missing-error in index_reduce: IndexError: index out of range in self"
inputs:
  x0: {dtype: int64, size: [], values: [-1]}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = index_reduce(x1, 0, x0, x1, "mean")
outputs: [t0]
expect:
  - {target: inductor, verdict: missing-error}
