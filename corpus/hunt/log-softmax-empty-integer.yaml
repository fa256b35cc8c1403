format: 1
title: "compile-error in log_softmax: RuntimeError: value cannot be converted to type int without overflow"
inputs:
  x0: {dtype: float32, size: [0], fill: zeros}
graph: |
  t0 = log_softmax.int(x0, 0, dtype=int32)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.11", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
