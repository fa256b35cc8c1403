format: 1
title: "compile-error in chunk: AttributeError: 'NoneType' object has no attribute 'ndim'"
calls:
  - {s0: 2}
inputs:
  x0: {dtype: float32, size: [s0], fill: zeros}
graph: |
  t0 = chunk(x0, 1)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: compile-error}
