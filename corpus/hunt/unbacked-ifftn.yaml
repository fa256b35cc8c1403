format: 1
title: "compile-error in fft_ifftn, full, item: a guard on a data-dependent size"
inputs:
  x0: {dtype: int64, size: [], fill: ones}
graph: |
  t0 = item(x0)
  t1 = full([t0], 1.0)
  t2 = fft_ifftn(t1)
outputs: [t2]
expect:
  - {target: inductor, verdict: compile-error}
