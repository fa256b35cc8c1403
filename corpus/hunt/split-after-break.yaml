format: 1
title: "spurious-error in boundary: RuntimeError: split_with_sizes expects split_sizes to sum exactly to N (input tensor's size at dimension N), but got split_sizes=[N]"
inputs:
  x0: {dtype: float32, size: [2, 2], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = transpose.int(t0, 0, -1)
  boundary()
  add_.Tensor(t1, 1)
  t2, t3 = split_with_sizes(t0, [1, 1])
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
