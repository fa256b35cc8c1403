# Near upstream: https://github.com/pytorch/pytorch/issues/197448
format: 1
title: value in fill_
inputs:
  x0: {dtype: float32, size: [], values: [inf]}
graph: |
  t0 = expand(x0, [])
  t1 = fill_.Scalar(t0, 1)
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
