format: 1
about: fused and hand-written attention, with the layers around it
steps: 5
groups:
  motifs: 8
  attention: 4
  matmuls: 2
  layers: 1
  views: 3
  pointwise: 2
operators:
  softmax: 6
features:
  no_grad: 60
  parameters: 40
  mixed_dtypes: 20
  complex_numbers: 0
  empty_sizes: 3
  low_ranks: 0
  equal_sizes: 40
  invalid: 2
