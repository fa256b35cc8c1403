format: 1
about: sizes and numbers that the data decides, and checks on them
steps: 8
groups:
  unbacked: 8
  pointwise: 4
  views: 3
  copies: 3
  reductions: 2
  indexing: 2
  matmuls: 1
  structure: 1
features:
  marked_dims: 95
  changing_sizes: 95
  scalar_arguments: 50
  invalid: 2
