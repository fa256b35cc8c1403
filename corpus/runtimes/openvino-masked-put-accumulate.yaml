format: 1
title: value in index_put_
inputs:
  x0: {dtype: bool, size: [1], fill: ones}
  x1: {dtype: float32, size: [1], fill: ones}
  x2: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x1, x1)
  t1 = index_put_(t0, [x0], x2, accumulate=True)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
