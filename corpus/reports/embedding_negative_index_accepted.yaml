format: 1
title: "missing-error in embedding: IndexError: index out of range in self"
inputs:
  x0: {dtype: float32, size: [4, 1], fill: zeros}
  x1: {dtype: int64, size: [], fill: integers, seed: 0}
graph: |
  t0 = embedding(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: missing-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
