format: 1
title: "compile-error in constant_pad_nd: lowering aten.constant_pad_nd.default: TypeError: Cannot convert expression to float"
dims: dynamic
calls:
  - {s0: 0}
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = constant_pad_nd(x0, [0, 1], value=s0)
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
