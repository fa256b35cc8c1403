format: 1
title: shape in copy_
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = mul.Tensor(x1, x1)
  t1 = copy_(t0, x0)
outputs: [t1]
expect:
  - {target: onnxruntime, verdict: shape}
