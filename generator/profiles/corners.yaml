format: 1
about: short programs on 0-d, empty and complex tensors, constants and neutral numbers
steps: 4
groups:
  constructors: 6
  pointwise: 6
  reductions: 6
  copies: 4
  casts: 2
  views: 2
  in_place: 1
  indexing: 1
  special: 1
  structure: 3
  motifs: 1
operators:
  add: 5
  mul: 3
  sub: 2
  div: 2
  cumsum: 3
  flip: 2
  boundary: 0.2
features:
  low_ranks: 60
  constants: 85
  empty_sizes: 15
  complex_numbers: 20
  other_floats: 35
  extreme_numbers: 15
  unit_sizes: 20
  marked_dims: 30
  changing_sizes: 30
  options: 20
  gradients: 5
  invalid: 0
