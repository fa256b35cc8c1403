format: 1
title: "compile-error in check, item: AssertionError: For Min(N, uN), expected [uN] to have been codegen-ed."
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: int64, size: [], fill: ones}
  x1: {dtype: float32, size: [1], requires_grad: true, fill: zeros}
graph: |
  t0 = item(x0)
  check(t0 >= 0)
  t1 = slice.Tensor(x1, end=t0)
  t2 = mul.Tensor(t1, t1)
outputs: [t2]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.15", verdict: compile-error}
