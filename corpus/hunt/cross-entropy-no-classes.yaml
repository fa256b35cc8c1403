format: 1
title: "spurious-error in cross_entropy_loss: RuntimeError: index out of bounds: N <= tmpN < NL"
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: float32, size: [0], fill: zeros}
graph: |
  t0 = cross_entropy_loss(x1, x0, ignore_index=0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
