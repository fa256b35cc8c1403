format: 1
title: "compile-error in take: lowering aten.select.int: NotImplementedError: View"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
  x1: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = take(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, verdict: compile-error}
