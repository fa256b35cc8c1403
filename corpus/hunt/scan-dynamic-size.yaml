format: 2
title: "compile-error in scan: KeyError: sN"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
  x1: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = unfold(x0, 0, 0, 1)
  t1, t2 = scan([x1], [t0])
    t3 = mul.Tensor(t1, t1)
    t4 = mul.Tensor(t3, t3)
  t5, t6 = end([t3, t4])
outputs: [t5]
expect:
  - {target: builtin, verdict: pass}
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
