format: 1
title: stride in isin
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = isin.Tensor_Scalar(x0, 0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: stride}
