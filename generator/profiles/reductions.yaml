format: 1
about: reductions and scans that are fused with what comes before, across layouts, at vector widths
steps: 3
groups:
  reductions: 8
  pointwise: 4
  views: 4
  in_place: 2
  copies: 1
  casts: 1
  motifs: 6
# An index must be carried through every reordering of the loops.
operators:
  argmax: 12
  cumsum: 3
  argmin: 6
  max: 4
  min: 4
  t: 5
  transpose: 5
  permute: 5
features:
  vector_sizes: 70
  equal_sizes: 35
  large_sizes: 5
  odd_layouts: 90
  low_ranks: 0
  marked_dims: 30
  changing_sizes: 25
  gradients: 5
  invalid: 0
