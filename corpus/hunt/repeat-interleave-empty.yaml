format: 1
title: "compile-error in repeat_interleave: lowering aten.index.Tensor: IndexError: index is out of bounds for dimension with size N"
inputs:
  x0: {dtype: int64, size: [0], fill: zeros}
graph: |
  t0 = repeat_interleave.self_Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: compile-error}
