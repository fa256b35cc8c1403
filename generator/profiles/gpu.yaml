format: 1
about: CUDA graphs, matmul templates, flexible and fused attention, float8, autocast and user kernels
steps: 5
groups: {kernels: 18, unbacked: 1, matmuls: 5, pointwise: 9, reductions: 3, views: 2, layers: 1, writes: 2, in_place: 2, structure: 1}
operators: {user_kernel: 3}
features:
  gpu: 100
  options: 100
  large_sizes: 30
  other_floats: 50
  mixed_dtypes: 15
  gradients: 35
  parameters: 30
  no_grad: 25
  odd_layouts: 40
  changing_sizes: 35
  changing_layouts: 4
  changing_dtypes: 0
  marked_dims: 25
  constants: 10
  low_ranks: 0
  complex_numbers: 0
  empty_sizes: 0
  non_finite: 0
  extreme_numbers: 0
  invalid: 0
