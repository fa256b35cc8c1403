format: 1
title: "alias in add_, chunk, mul, view_as"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = add_.Tensor(t0, 1)
  t2 = chunk(t0, 1)
  t3 = view_as(t2, t2)
outputs: [t2, t3]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: alias}
