format: 1
title: "spurious-error in add_, select: AssertionError: incorrect out shape after application of ViewMeta sequence: () (actual) vs (N,) (expected)"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [1, 1], alias: x0}
graph: |
  t0 = add_.Tensor(x0, 1)
  t1 = select.int(x1, 0, 0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
