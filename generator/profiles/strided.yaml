format: 1
about: as_strided, chains of views, bit-casts and kernels that write through them
steps: 7
groups:
  strided: 8
  views: 6
  writes: 5
  casts: 2
  pointwise: 3
  reductions: 2
  copies: 2
  spatial: 2
operators:
  user_kernel: 3
features:
  exact_data: 70
  odd_layouts: 95
  changing_sizes: 90
  changing_layouts: 30
  gradients: 5
  invalid: 2
