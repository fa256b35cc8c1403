format: 1
title: "compile-error in index: C++ compile error: no matching function for call to ‘at::vec::CPU_CAPABILITY::VecMask<long int, N>::VecMask(bool&)’"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
  x1: {dtype: int64, size: [1, 2], fill: zeros}
graph: |
  t0 = index.Tensor(x0, [x1])
  t1 = select.int(t0, 0, 0)
  t2 = slice.Tensor(t1, dim=1, step=3)
  add_.Tensor(t2, 1)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
