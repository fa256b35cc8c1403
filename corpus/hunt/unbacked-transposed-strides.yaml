format: 1
title: stride in mul
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros, dims: [unbacked]}
graph: |
  t0 = mul.Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, verdict: stride}
