format: 1
title: value in isin
inputs:
  x0: {dtype: float32, size: [12, 4], fill: special, seed: 811}
graph: |
  t0 = isin.Tensor_Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
