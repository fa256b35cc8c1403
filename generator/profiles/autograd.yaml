format: 1
about: every case with a backward pass
steps: 6
groups:
  pointwise: 6
  special: 1
  reductions: 4
  views: 3
  copies: 2
  indexing: 3
  matmuls: 2
  linalg: 1
  layers: 3
  spatial: 5
  losses: 2
  attention: 1
  ffts: 1
  in_place: 1
  strided: 1
  motifs: 2
features:
  gradients: 100
  no_grad: 10
  parameters: 40
  exact_data: 10
  non_finite: 0
  extreme_numbers: 0
  mixed_dtypes: 30
  invalid: 0
