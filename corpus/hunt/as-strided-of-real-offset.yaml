format: 1
title: "value in as_strided, mul, real"
inputs:
  x0: {dtype: complex64, size: [], offset: 1, fill: arange}
graph: |
  t0 = real(x0)
  t1 = as_strided(t0, [], [], storage_offset=0)
  t2 = mul.Tensor(t1, t1)
outputs: [t2]
expect:
  - {target: inductor, verdict: value}
