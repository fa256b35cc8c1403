format: 1
title: "spurious-error in copy_: AssertionError: incorrect out shape after application of ViewMeta sequence: (N,) (actual) vs (N,) (expected)"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [1], fill: zeros}
  x2: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  t0 = copy_(x0, x2)
  t1 = slice.Tensor(x1, start=1)
  t2 = add_.Tensor(x1, 1)
outputs: [t1, t2]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: spurious-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
