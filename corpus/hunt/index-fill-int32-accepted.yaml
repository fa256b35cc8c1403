# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in index_fill: IndexError: index_fill_(): Expected dtype intN for index."
inputs:
  x0: {dtype: int32, size: [], fill: zeros}
graph: |
  t0 = index_fill.int_Scalar(x0, 0, x0, 0.5)
outputs: [t0]
expect:
  - {target: inductor, verdict: missing-error}
