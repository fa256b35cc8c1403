format: 1
title: "mutation in mul, ones_like, user_kernel"
inputs:
  x0: {dtype: float32, size: [2], stride: [2], fill: zeros}
graph: |
  user_kernel(x0)
  t0 = ones_like(x0)
  t1 = mul.Tensor(x0, t0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: alias}
  - {target: inductor, torch: ">=2.14.1", verdict: mutation}
