format: 1
title: "compile-error in linalg_solve: StopIteration:"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [1, 1], fill: ones}
  x2: {dtype: float32, size: [], alias: x0}
graph: |
  t0 = linalg_solve(x1, x1)
  t1 = add_.Tensor(x0, 1)
  t2 = mul.Tensor(x2, x2)
outputs: [t0, t2]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
