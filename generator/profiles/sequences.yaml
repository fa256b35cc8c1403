format: 1
about: short programs whose numbers, sizes, layouts and dtypes change from call to call
steps: 6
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
# Those that take a Python number.
operators:
  add: 6
  mul: 10
  div: 5
  sub: 3
  clamp: 4
  lerp: 4
  addcdiv: 4
  addcmul: 4
  masked_fill: 3
  full: 3
  full_like: 3
  layer_norm: 3
  rms_norm: 3
  group_norm: 2
  leaky_relu: 3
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
