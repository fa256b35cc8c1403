format: 1
title: value in scatter_reduce
inputs:
  x0: {dtype: int64, size: [2], fill: zeros}
  x1: {dtype: float32, size: [2], fill: arange}
graph: |
  t0 = scatter_reduce.two(x1, 0, x0, x1, "mean")
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: value}
