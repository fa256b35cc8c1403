format: 1
title: case 2 of seed 1
dims: static
options: {builtin.eliminate_repeats: false, builtin.functionalize: false, builtin.reinplace: false, builtin.tile_reductions: true}
calls:
  - {s0: 0}
  - {s0: 1, x3: {dtype: float32}}
inputs:
  x0: {dtype: complex64, size: [1, 4, 17], stride: [0, 1, 4], fill: special, seed: s0 + 350}
  x1: {dtype: int32, size: [0, 6, 7, 7], fill: integers, range: [1, 5], seed: s0 + 860}
  x2: {dtype: int64, size: [0, 6, 7, 7], stride: [294, 1, 42, 6], fill: integers, range: [0, 7], seed: s0 + 710}
  x3: {dtype: bfloat16, size: [4], stride: [1], fill: uniform, range: [-1, 1], seed: s0 + 840}
graph: |
  t1 = fft_fftshift(x0, dim=[2, 1])
  t4 = bitwise_right_shift.Tensor(x1, x2) as method
  t6 = frac(x3)
  t7 = cat([x0, t1], dim=2)
  t8 = as_strided(t7, [2, 1, max((numel(t7) - 6) // 1 + 1, 0), 3], [3, numel(t7), 1, 0], storage_offset=2)
  t9 = slice.Tensor(t7, dim=1, start=-1, end=size(t7, 1) // 2, step=3) as function
  t10 = permute(t9, [2, 0, 1])
outputs: [t1, t4, t6, t8, t10]
