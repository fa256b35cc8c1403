format: 1
title: case 1 of seed 1
options: {builtin.autotune: true, builtin.vector_width: 16}
calls:
  - {s0: 1, s1: 0, s2: 0}
  - {s0: 32, s1: 1, s2: 31}
  - {s0: 5, s1: 2, s2: 4}
  - {s0: 17, s1: 3, s2: 16}
inputs:
  x0: {dtype: float32, size: [4, s0], stride: [s0, 1], offset: 1, fill: integers, seed: s1 + 200}
  x1: {dtype: int64, size: [1], fill: integers, range: [0, s2], seed: s1 + 730}
  x2: {dtype: float32, size: [], fill: integers, seed: s1 + 400}
  x3: {dtype: float32, size: [s0, 4], stride: [2, 2 * s0], offset: 1, fill: quarters, seed: s1 + 950, dims: [dynamic]}
  x4: {dtype: float32, size: [s0, 4], fill: quarters, seed: s1 + 720}
graph: |
  t1 = adjoint(x0)
  t2 = sigmoid_(t1)
  t3 = zero_(t2)
  t4 = fft_ifftn(t3, dim=[1], norm="backward")
  t7 = index_put_(t2, [x1], x2, accumulate=True)
  t9 = copy_(x3, t1)
  t11 = l1_loss(t9, x4, reduction=2) as function
  t12 = as_strided(t4, [1, size(t4, 1), size(t4, 0)], [numel(t4), stride(t4, 1), stride(t4, 0)], storage_offset=storage_offset(t4))
  t13 = hardshrink(t11, lambd=-3.3895313892515355e+38)
outputs: [x0, t3, t7, t12, t13]
