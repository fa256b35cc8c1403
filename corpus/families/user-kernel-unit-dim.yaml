format: 1
title: A user's kernel writes through a padded view with a size-1 dimension
# Functionalization clones the view with its strides. The size-1 dimension has a symbolic stride,
# which must add nothing to the clone's length.
calls: [{n: 64}, {n: 130}, {n: 5}]
dims: dynamic
inputs:
  x: {dtype: float32, size: [n, 8], fill: integers}
graph: |
  rows = size(x, 0)
  padded = (rows + 3) // 4 * 4
  buffer = empty([8 * padded])
  view = as_strided(buffer, [1, rows, 8], [8 * padded, 1, padded])
  user_kernel(view, value=2.0)
  total = sum(x)
  y = add(view, total)
outputs: [y]
