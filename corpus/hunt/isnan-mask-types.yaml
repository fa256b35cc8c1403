format: 1
title: "compile-error in copy_, isnan: C++ compile error: operands to ‘?:’ have different types ‘at::vec::CPU_CAPABILITY::VecMask<double, N>’ and ‘at::vec::CPU_CAPABILITY::VecMask<float, N>’"
dims: dynamic
inputs:
  x0: {dtype: float64, size: [2, 1], fill: zeros}
graph: |
  t0 = isnan(x0)
  t1 = slice.Tensor(t0, dim=1, end=0)
  t2 = copy_(t1, t1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
