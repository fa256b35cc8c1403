format: 1
title: complex_scalar_tensor_add.py
graph: |
  t0 = scalar_tensor(1.25, dtype=complex64)
  t1 = detach(t0)
  t2 = add.Tensor(t1, t1)
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
