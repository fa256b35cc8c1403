format: 1
title: value in hypot
inputs:
  x0: {dtype: float32, size: [], fill: ones}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = hypot(t0, t0)
outputs: [t1]
expect:
  - {target: openvino, verdict: value}
