format: 1
title: dtype in ne_
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = ne_.Tensor(t0, t0)
outputs: [t0]
expect:
  - {target: openvino, verdict: dtype}
