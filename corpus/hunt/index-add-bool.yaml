# Near upstream: https://github.com/pytorch/pytorch/issues/186523
format: 1
title: "compile-error in index_add: C++ compile error: no match for ‘operator+’ (operand types are ‘at::vec::CPU_CAPABILITY::VecMask<float, N>’ and ‘at::vec::CPU_CAPABILITY::Vectorized<bool>’)"
inputs:
  x0: {dtype: int64, size: [1], fill: zeros}
  x1: {dtype: bool, size: [1, 16], fill: zeros}
graph: |
  t0 = index_add(x1, 0, x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
