format: 1
about: modules, closures, globals and containers that change between calls
steps: 4
groups: {pointwise: 10, reductions: 2, views: 3, copies: 1, matmuls: 2, layers: 2, writes: 2, in_place: 3, structure: 2, motifs: 1}
features:
  state: 100
  control: 15
  exact_data: 50
  changing_sizes: 15
  changing_layouts: 4
  changing_dtypes: 2
  marked_dims: 20
  gradients: 35
  no_grad: 15
  options: 20
  complex_numbers: 0
  empty_sizes: 2
  non_finite: 0
  extreme_numbers: 0
  invalid: 0
  large_sizes: 0
