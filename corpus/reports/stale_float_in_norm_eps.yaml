format: 1
title: "value in mul, rms_norm"
dims: dynamic
calls:
  - {s0: 0.25}
  - {s0: 0.5}
inputs:
  x0: {dtype: float32, size: [1], fill: ones}
graph: |
  t0 = mul.Tensor(x0, s0)
  t1 = rms_norm(t0, [1], eps=s0 + 1.0)
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
