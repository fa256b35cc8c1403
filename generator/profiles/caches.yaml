format: 1
about: near twins behind a warm cache, and exported programs that are saved and loaded
steps: 3
groups: {pointwise: 10, special: 1, reductions: 4, views: 4, copies: 3, constructors: 2, casts: 1, indexing: 2, matmuls: 2, layers: 2, spatial: 1, losses: 1, writes: 1, in_place: 2, motifs: 0.5}
features:
  caches: 100
  control: 8
  training: 8
  marked_dims: 25
  gradients: 20
  options: 20
  empty_sizes: 2
  non_finite: 0
  invalid: 0
  large_sizes: 0
