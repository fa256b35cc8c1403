format: 1
about: convolution, pooling, padding and resampling, between changes of layout
steps: 5
groups:
  spatial: 12
  views: 4
  layers: 2
  pointwise: 2
  reductions: 1
  copies: 1
  casts: 1
  motifs: 1
features:
  odd_layouts: 95
  unit_sizes: 20
  marked_dims: 30
  changing_sizes: 30
  gradients: 40
  parameters: 30
  invalid: 2
