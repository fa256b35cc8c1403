format: 1
title: A concatenation whose unbacked row counts are equal only by a runtime check
# The operands have u1 + s0 and u0 rows. A compiler that makes example inputs by giving each unbacked
# size a default must honour u1 + s0 == u0, or its kernel reads out of bounds. The last call fails
# that check.
calls: [{s0: 5, u1: 3, u0: 8}, {s0: 7, u1: 2, u0: 9}, {s0: 4, u1: 2, u0: 7}]
options: {builtin.autotune: true}
inputs:
  prefix: {dtype: float32, size: [s0, 256], dims: [dynamic, static], fill: integers, seed: 1}
  filler: {dtype: float32, size: [256], fill: integers, seed: 2}
  features: {dtype: float32, size: [10, 10], fill: integers, seed: 3}
  extra_rows: {dtype: int64, size: [1], fill: integers, range: [u1, u1]}
  all_rows: {dtype: int64, size: [1], fill: integers, range: [u0, u0]}
graph: |
  extra = item(extra_rows)
  rows = item(all_rows)
  check(extra >= 0)
  check(rows >= 0)
  padding = expand(filler, [extra, 256])
  left = cat([padding, prefix], 0)
  blank = ones([rows, 10])
  right = mm(blank, features)
  check(extra + size(prefix, 0) == rows)
  joined = cat([left, right], 1)
  y = relu(joined)
outputs: [y]
