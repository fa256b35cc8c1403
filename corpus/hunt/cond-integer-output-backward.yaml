format: 2
title: "compile-error in cond, mode: AssertionError: outs_to_grad length (N) != tangents length (N)"
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
  x1: {dtype: bool, size: [], fill: zeros}
graph: |
  cond(x1)
    t0, t1 = mode(x0)
  otherwise([t0, t1])
    t2, t3 = mode(x0)
  t4, t5 = end([t2, t3])
outputs: [t4]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
