format: 2
title: "compile-error in cond, select_scatter: AssertionError: expected b_val == N when a_val == N, got b_val=N"
inputs:
  x0: {dtype: float32, size: [1, 2, 2], fill: zeros}
  x1: {dtype: float32, size: [1, 2], requires_grad: true, fill: zeros}
  x2: {dtype: bool, size: [], fill: zeros}
graph: |
  cond(x2)
    t0 = select_scatter(x0, x1, -1, 0)
  otherwise([t0])
    t1 = select_scatter(x0, x1, -1, 0)
    t2 = mul.Tensor(t1, t1)
  t3 = end([t2])
outputs: [t3]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
