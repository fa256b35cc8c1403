format: 2
title: "compile-error in bilinear, lt, while_loop: RuntimeError: shape '[sN]' is invalid for input of size N*sN*sN"
calls:
  - {s0: 1, s1: 4, s2: 1}
  - {s0: 3, s1: 3, s2: 6, x1: {size: [3, 6, 1]}}
inputs:
  x0: {dtype: float32, size: [s1, s2, 3], stride: [1, s1, s1 * (s2 + 2)], requires_grad: true, fill: zeros}
  x1: {dtype: float32, size: [4, 1, 1], requires_grad: true, fill: zeros}
  x2: {dtype: float32, size: [1, 3, 3], fill: zeros}
graph: |
  t0, t1 = while_loop(s0, [x1])
    t2 = lt.Scalar(t0, 0)
  do(t2)
    t3 = bilinear(x0, x0, x2)
  t4 = end([t3])
outputs: [t4]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: refused}
