format: 2
title: "compile-error in lt, scan, sum, while_loop: AssertionError: Source of 'uN - N' is None when lifting it to input of top-level. If it's an unbacked symbol, this could be because it's not tracked with lazy_bind_unbacked_symbols. Otherwise, should "
inputs:
  x0: {dtype: float32, size: [1, 1, 1], requires_grad: true, fill: zeros}
  x1: {dtype: float32, size: [1, 1, 1], requires_grad: true, fill: zeros}
  x2: {dtype: float32, size: [1, 1], requires_grad: true, fill: zeros}
graph: |
  t0, t1, t2 = while_loop(0, [x0, x2])
    t3 = sum(t1)
    t4 = lt.Scalar(t3, 1.0)
  do(t4)
    t5 = mul.Tensor(x1, x1)
    t6 = select.int(t5, 0, 0)
    t7 = mul.Tensor(t6, t6)
  t8, t9 = end([t5, t7])
  t10, t11 = scan([t9], [t8])
    t12 = mul.Tensor(t10, t10)
  t13 = end([t12])
outputs: []
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
