format: 1
title: dtype_view_read_after_mutation.py
inputs:
  x0: {dtype: int64, size: [3, 5], values: [36, -2, -13, 17, 10, 30, -10, -25, 31, -11, -36, 41, -25, 39, 36]}
graph: |
  t0 = view.dtype(x0, int32)
  t1 = detach(t0)
  t2 = mul.Tensor(t1, 3)
  add_.Tensor(t2, 5)
  t3 = scalar_tensor(9, dtype=int64)
  t4 = slice.Tensor(x0, dim=1, start=1, end=3)
  fill_.Tensor(t4, t3)
  t5 = view.dtype(t2, int64)
  t6 = detach(t5)
outputs: [t6]
expect:
  - {target: inductor, verdict: value}
