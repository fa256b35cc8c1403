format: 2
title: "compile-error in addmm, checkpoint, hooked, matmul: AssertionError: Node mul_N was invalid, but is output"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
  x1: {dtype: float32, size: [1], requires_grad: true, fill: zeros}
graph: |
  t0 = hooked(x1, 0)
  checkpoint()
    t1 = addmm(x0, x0, x0)
    t2 = matmul(t1, t0)
  t3 = end([t2])
outputs: [t3]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.11", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
