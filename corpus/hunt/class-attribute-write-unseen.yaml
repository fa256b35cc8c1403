format: 2
title: value in assign (with class_attribute)
calls:
  - {s0: 1}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
homes: {s0: class_attribute}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = assign.Scalar(s0, s0 + 1)
outputs: [t0, t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1", verdict: value}
