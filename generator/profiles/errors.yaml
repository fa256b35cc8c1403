format: 1
about: short programs with one thing wrong, on which both sides must raise
steps: 3
groups:
  indexing: 6
  copies: 3
  matmuls: 4
  layers: 2
  losses: 2
  spatial: 2
  reductions: 2
  views: 2
  pointwise: 2
  unbacked: 1
  linalg: 1
  writes: 1
features:
  invalid: 100
  gradients: 0
  options: 20
  unit_sizes: 40
  large_sizes: 0
  marked_dims: 30
  changing_sizes: 25
