format: 1
title: "spurious-error in as_strided_scatter: RuntimeError: as_strided_scatter: sizes [N], strides [N], storage offset N  and itemsize N requiring a storage size of N are out of bounds for storage of size N"
inputs:
  x0: {dtype: float32, size: [2], stride: [2], fill: zeros}
graph: |
  t0 = as_strided_scatter(x0, x0, [2], [2])
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
