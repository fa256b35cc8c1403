format: 1
about: tensors of 2^16 to 2^24 elements, for threads, tiles, split reductions and long sums
steps: 9
groups: {pointwise: 5, reductions: 12, views: 2, copies: 1, casts: 1, layers: 2, in_place: 1}
# Those without a weight grow with the square of a size, or many times over.
operators: {sum: 6, mean: 3, var: 4, std: 2, var_mean: 2, amax: 2, kron: 0, repeat: 0, tile: 0, repeat_interleave: 0, isin: 0, cdist: 0}
features:
  huge_sizes: 100
  large_sizes: 0
  low_ranks: 0
  empty_sizes: 0
  unit_sizes: 0
  equal_sizes: 0
  complex_numbers: 0
  non_finite: 5
  invalid: 0
  odd_layouts: 50
  marked_dims: 30
  gradients: 10
  options: 100
