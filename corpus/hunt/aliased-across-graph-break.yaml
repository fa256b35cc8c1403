format: 1
title: "compile-error in boundary: RuntimeError: Expected !size_bytes_is_heap_allocated_ to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [1, 2], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = reshape(t0, [2])
  boundary()
  t2 = view_as(t0, t0)
  add_.Tensor(t1, 1)
outputs: [t2]
expect:
  - {target: inductor, verdict: compile-error}
