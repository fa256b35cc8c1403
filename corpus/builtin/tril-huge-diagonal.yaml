format: 1
title: A diagonal so far out that the index arithmetic could overflow

inputs:
  x: {size: [4, 4]}
graph: |
  r = tril(x, 9223372036854775807)
outputs: [r]
