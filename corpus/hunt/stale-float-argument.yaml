# Near upstream: https://github.com/pytorch/pytorch/issues/194976
format: 1
title: "value in add, full"
dims: dynamic
calls:
  - {s0: 0.001}
  - {s0: 1e-05}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = add.Tensor(x0, s0)
  t1 = mul.Tensor(t0, t0)
  t2 = mul.Tensor(t1, t1)
  t3 = full([], s0)
outputs: [t2, t3]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
