format: 1
title: Variance and mean of each row
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
graph: |
  v, m = var_mean(x, [1])
outputs: [v, m]
