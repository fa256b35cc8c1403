format: 1
title: "value in div_, ones_like"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [], values: [-4.0]}
graph: |
  t0 = ones_like(x0)
  t1 = div_.Tensor_mode(t0, x1, rounding_mode="trunc")
outputs: [t1]
expect:
  - {target: openvino, verdict: value}
