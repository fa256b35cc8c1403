format: 1
about: frozen models, whose weights a compiler folds, packs and builds into matmul templates
steps: 3
groups: {motifs: 8, matmuls: 4, spatial: 3, pointwise: 5, layers: 1, views: 1, in_place: 1}
operators: {conv2d: 6, linear: 4, conv_transpose2d: 3, conv3d: 2, bmm: 2}
features:
  parameters: 100
  no_grad: 100
  options: 100
  gradients: 0
  other_floats: 35
  mixed_dtypes: 15
  vector_sizes: 50
  changing_sizes: 20
  changing_layouts: 0
  changing_dtypes: 0
  marked_dims: 15
  low_ranks: 0
  complex_numbers: 0
  empty_sizes: 3
  invalid: 0
