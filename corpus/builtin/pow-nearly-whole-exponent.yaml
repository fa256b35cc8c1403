format: 1
title: An exponent that float32 would round to a whole number

inputs:
  x: {size: [1], values: [-1]}
graph: |
  r = pow(x, 2.00000001)
outputs: [r]
