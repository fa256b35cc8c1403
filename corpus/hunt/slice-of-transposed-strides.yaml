format: 1
title: "stride in mul, slice"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = slice.Tensor(t0, start=1)
outputs: [t1]
expect:
  - {target: inductor, verdict: stride}
