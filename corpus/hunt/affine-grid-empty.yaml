format: 1
title: "spurious-error in affine_grid_generator: RuntimeError: shape '[N]' is invalid for input of size N"
inputs:
  x0: {dtype: float32, size: [1, 1, 3], fill: zeros}
graph: |
  t0 = affine_grid_generator(x0, [1, 0, 0, 0], False)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
