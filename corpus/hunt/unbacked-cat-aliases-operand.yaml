format: 1
title: alias in cat
inputs:
  x0: {dtype: float32, size: [1, 2], stride: [3, 3], fill: zeros, dims: [unbacked]}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = cat([t0, x0])
outputs: [t0, t1]
expect:
  - {target: inductor, verdict: alias}
