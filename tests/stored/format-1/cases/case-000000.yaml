format: 1
title: case 0 of seed 1
calls:
  - {s0: 0, s1: 0}
  - {s0: 2, s1: 1}
  - {s0: 2, s1: 2}
inputs:
  x0: {dtype: float64, size: [3, s0, 4], stride: [1, 3, 3], fill: quarters, seed: s1 + 860}
  x1: {dtype: float64, size: [s0, 4], stride: [1, s0], offset: 5, fill: quarters, seed: s1 + 590}
  x3: {dtype: bool, size: [3, s0, 3], stride: [1, 12, 3], fill: integers, seed: s1 + 740}
  x5: {dtype: float64, size: [36], stride: [1], offset: 4, fill: quarters, seed: s1 + 840}
  x6: {dtype: float64, size: [3, 1, 3, 4], fill: quarters, seed: s1 + 70}
graph: |
  t1 = slice.Tensor(x0, dim=-1, start=2)
  t2 = neg(t1)
  t3 = slice.Tensor(x0, dim=-1, end=2) as function
  t4 = cat([t2, t3], dim=-1)
  t6 = cos(x1)
  t7 = mul.Tensor(x0, t6)
  t8 = sin(x1)
  t9 = mul.Tensor(t4, t8) as function
  t10 = add.Tensor(t7, t9)
  t11 = ne.Scalar(t10, 2.0)
  t16 = as_strided(x5, [3, 1, 3, 4], [4, numel(x5), 12, 1])
  t18 = dist(t16, x6)
  t19 = erfc(t18)
  t20 = bitwise_and.Tensor(x3, x3)
  t21 = maximum(x1, t7)
outputs: [t8, t11, t19, t20, t21]
