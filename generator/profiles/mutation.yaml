format: 1
about: writes through views, to inputs that share memory
steps: 8
groups:
  writes: 8
  in_place: 7
  out: 2
  views: 6
  strided: 2
  casts: 2
  pointwise: 3
  reductions: 2
  indexing: 2
  copies: 1
  motifs: 1
operators:
  index_copy: 4
features:
  exact_data: 70
  constants: 45
  changing_layouts: 25
  gradients: 5
  invalid: 2
