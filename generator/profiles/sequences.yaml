format: 1
about: short programs whose numbers, sizes, layouts and dtypes change from call to call
steps: 4
groups:
  pointwise: 6
  layers: 5
  reductions: 2
  constructors: 2
  copies: 2
  views: 2
  losses: 1
  in_place: 1
  unbacked: 1
features:
  scalar_arguments: 100
  changing_sizes: 40
  changing_layouts: 30
  changing_dtypes: 15
  exact_data: 10
  constants: 5
  gradients: 5
  options: 20
  invalid: 0
