format: 2
title: "compile-error in gt, lt, sum, vstack, ...: AssertionError: Source of 'N*uN - N' is None when lifting it to input of top-level. If it's an unbacked symbol, this could be because it's not tracked with lazy_bind_unbacked_symbols. Otherwise, shoul"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [], requires_grad: true, fill: zeros}
  x2: {dtype: float32, size: [2, 1], requires_grad: true, fill: zeros}
graph: |
  t0, t1 = while_loop(0, [x2])
    t2 = sum(t1)
    t3 = gt.Scalar(t2, 1.0)
  do(t3)
    t4 = vstack([x0, x1])
  t5 = end([t4])
  t6, t7 = while_loop(0, [t5])
    t8 = lt.Scalar(t6, 0)
  do(t8)
    t9 = vstack([x0, x1])
  t10 = end([t9])
outputs: []
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
  - {target: builtin, verdict: refused}
