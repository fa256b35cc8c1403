format: 1
about: for --op, many uses of one operator in cases that compile quickly
steps: 10
groups:
  pointwise: 10
  reductions: 4
  views: 10
  copies: 3
  casts: 3
  indexing: 1
  matmuls: 1
  writes: 1
  in_place: 1.5
features:
  exact_data: 50
  non_finite: 15
  constants: 15
  mixed_dtypes: 100
  complex_numbers: 2
  empty_sizes: 4
  low_ranks: 4
  vector_sizes: 20
  large_sizes: 1
  odd_layouts: 90
  marked_dims: 15
  changing_sizes: 15
  changing_layouts: 3
  changing_dtypes: 0
  scalar_arguments: 8
  invalid: 3
  parameters: 3
  no_grad: 8
  gradients: 12
  options: 8
