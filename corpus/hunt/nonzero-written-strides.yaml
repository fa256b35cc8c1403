format: 1
title: stride in nonzero
inputs:
  x0: {dtype: float32, size: [2, 1], fill: ones}
graph: |
  t0 = nonzero(x0)
  t1 = add_.Tensor(t0, 1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: stride}
