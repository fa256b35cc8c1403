format: 1
title: "compile-error in conv2d: RuntimeError: itensor_view_from_dense expects PATH tensor inputDouble"
options: {inductor.freezing: true}
calls:
  - {with: {grad: false}}
inputs:
  x0: {dtype: float64, size: [1, 1, 1], fill: zeros}
  x1: {dtype: float64, size: [1, 1, 1, 1], fill: zeros, role: parameter}
graph: |
  t0 = conv2d(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: compile-error}
