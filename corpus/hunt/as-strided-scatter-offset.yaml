# Near upstream: https://github.com/pytorch/pytorch/issues/175325
format: 1
title: value in as_strided_scatter
inputs:
  x0: {dtype: float32, size: [], offset: 1, fill: zeros}
  x1: {dtype: float32, size: [], fill: ones}
graph: |
  t0 = as_strided_scatter(x0, x1, [], [], storage_offset=0)
outputs: [t0]
expect:
  - {target: inductor, verdict: value}
