format: 1
title: A variance whose correction is NaN

inputs:
  x: {size: [2]}
graph: |
  r = var(x, [0], correction=nan)
outputs: [r]
