format: 1
title: A combo kernel with a reduction that is tiled over two dimensions
# Each part of the kernel needs a block size for each of its reduction's dimensions.
options:
  builtin.combo_kernels: true
  builtin.tile_reductions: true
  inductor.combo_kernels: true
inputs:
  x: {dtype: float32, size: [2, 4, 8], seed: 1}
  other: {dtype: float32, size: [6, 5], seed: 2}
graph: |
  active = relu(other)
  variance, average = var_mean(x, [0, 2])
outputs: [active, variance, average]
