format: 1
about: Fourier transforms and complex numbers, on every layout
steps: 7
groups:
  ffts: 8
  views: 5
  pointwise: 4
  attention: 1
  constructors: 2
  copies: 1
  reductions: 1
  casts: 1
features:
  complex_numbers: 50
  odd_layouts: 95
  low_ranks: 20
  constants: 40
  invalid: 2
