format: 1
title: "compile-error in add, flip, mul, sum: C++ compile error: conflicting declaration ‘auto at_Half_tmp_accN_vec’"
inputs:
  x0: {dtype: float16, size: [2, 3, 3], fill: zeros}
  x1: {dtype: float32, size: [9], fill: zeros}
graph: |
  t0 = sum.dim_IntList(x0, [1, 2])
  t1 = flip(x1, [0])
  t2 = view(t1, [3, 3])
  t3 = mul.Tensor(t2, x0)
  t4 = sum.dim_IntList(t3, [1, 2])
  t5 = add.Tensor(t4, t0)
  t6 = sum.dim_IntList(x0, [1, 2])
  t7 = add.Tensor(t5, t6)
outputs: [t7]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
