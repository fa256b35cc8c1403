# Near upstream: https://github.com/pytorch/pytorch/issues/188217
format: 1
title: "compile-error in rms_norm: TypeError: reduce() of empty iterable with no initial value"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2, 3], fill: zeros}
graph: |
  t0 = diagonal(x0, offset=-1)
  t1 = rms_norm(t0, [1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
