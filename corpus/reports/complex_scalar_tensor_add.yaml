format: 1
title: "compile-error in add, scalar_tensor: RuntimeError: self.dim() cannot be N to view ComplexFloat as Float (different element sizes)"
graph: |
  t0 = scalar_tensor(1.0, dtype=complex64)
  t1 = add.Tensor(t0, t0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
