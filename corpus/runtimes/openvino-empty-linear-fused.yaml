format: 1
title: "compile-error in linear, relu_: RuntimeError: Check 'fusedWith.empty()' failed at PATH"
inputs:
  x0: {dtype: float32, size: [1, 0], fill: zeros}
graph: |
  t0 = linear(x0, x0)
  t1 = relu_(t0)
outputs: [t1]
expect:
  - {target: openvino, verdict: compile-error}
