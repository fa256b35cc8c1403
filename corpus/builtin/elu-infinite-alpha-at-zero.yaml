format: 1
title: elu of zero with an infinite alpha
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = elu(x0, alpha=-inf)
outputs: [t0]
