format: 1
title: "compile-error in flip: IndexError: list index out of range"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = flip(x0, [0])
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
