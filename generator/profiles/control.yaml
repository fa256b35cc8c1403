format: 1
about: branches, loops, exceptions, graph breaks, cond, while_loop and scan
steps: 4
groups: {pointwise: 10, reductions: 3, views: 5, copies: 2, indexing: 2, matmuls: 2, layers: 1, casts: 1, writes: 2, in_place: 3, structure: 2, motifs: 0.5}
features:
  control: 100
  state: 8
  exact_data: 50
  changing_sizes: 50
  marked_dims: 30
  gradients: 30
  options: 30
  complex_numbers: 1
  empty_sizes: 2
  non_finite: 0
  extreme_numbers: 0
  invalid: 0
  large_sizes: 0
