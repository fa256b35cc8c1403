format: 1
title: value in view
inputs:
  x0: {dtype: int64, size: [1], fill: zeros}
graph: |
  t0 = view.dtype(x0, int32)
  t1 = mul.Tensor(t0, t0)
  add_.Tensor(t1, 1)
  add_.Tensor(x0, 1)
  t2 = view.dtype(t1, int64)
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
