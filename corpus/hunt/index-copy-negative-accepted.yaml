format: 1
title: "missing-error in index_copy: IndexError: index_copy_(): index N is out of bounds for dimension N with size N"
inputs:
  x0: {dtype: int64, size: [3], fill: integers, seed: 1}
  x1: {dtype: float32, size: [3], fill: zeros}
graph: |
  t0 = index_copy(x1, 0, x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
