format: 1
title: "missing-error in addmm: RuntimeError: The expanded size of the tensor (N) must match the existing size (N) at non-singleton dimension N.  Target sizes: [N].  Tensor sizes: [N]"
inputs:
  x0: {dtype: float32, size: [1, 2], fill: zeros}
  x1: {dtype: float32, size: [2, 1], fill: zeros}
graph: |
  t0 = addmm(x0, x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: missing-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
