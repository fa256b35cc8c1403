format: 1
about: optimizers, autocast, checkpoints, custom gradients, dropout, hooks and forward mode
steps: 4
groups: {pointwise: 8, reductions: 3, views: 3, copies: 1, indexing: 1, matmuls: 5, layers: 4, spatial: 1, losses: 2, attention: 1, in_place: 1, motifs: 2}
features:
  training: 100
  control: 6
  state: 6
  gradients: 100
  parameters: 40
  no_grad: 0
  exact_data: 5
  other_floats: 12
  mixed_dtypes: 15
  odd_layouts: 30
  changing_sizes: 30
  changing_layouts: 4
  changing_dtypes: 0
  marked_dims: 25
  options: 30
  complex_numbers: 0
  empty_sizes: 0
  non_finite: 0
  extreme_numbers: 0
  invalid: 0
  large_sizes: 0
