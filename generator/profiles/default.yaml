format: 1
about: all operators, freely mixed
# The percentage of cases that come from each of these other profiles, if the target can take them.
# That of `gpu` counts only on a GPU.
shares: {gpu: 25, state: 8, control: 10, training: 10, caches: 7, large: 7, inference: 7}
# The most steps in a case. A step adds an operator or a motif, and what prepares it.
steps: 14
# How often each group of rules is drawn. Each case switches some off, and triples others.
groups:
  pointwise: 12
  special: 2.5
  reductions: 5
  views: 7
  copies: 4
  constructors: 2
  casts: 1.5
  indexing: 3
  matmuls: 2
  linalg: 1
  attention: 2
  ffts: 2
  strided: 3
  unbacked: 3
  layers: 2
  spatial: 3
  losses: 1
  writes: 2.5
  in_place: 4
  out: 0.6
  structure: 4
  motifs: 2
# Factors on single operators' weights, as in {softmax: 5, sort: 0}. With 0, no case has it.
operators: {}
# The percentage of cases that may use each feature.
features:
  exact_data: 30
  non_finite: 15
  extreme_numbers: 10
  constants: 30
  other_floats: 25
  mixed_dtypes: 70
  complex_numbers: 5
  empty_sizes: 10
  low_ranks: 10
  unit_sizes: 8
  equal_sizes: 10
  vector_sizes: 12
  large_sizes: 2
  odd_layouts: 75
  marked_dims: 70
  changing_sizes: 75
  changing_layouts: 12
  changing_dtypes: 6
  scalar_arguments: 25
  invalid: 8
  parameters: 15
  no_grad: 20
  gradients: 20
  options: 60
  huge_sizes: 0
  control: 0
  state: 0
  training: 0
  caches: 0
  gpu: 0
