# Near upstream: https://github.com/pytorch/pytorch/issues/152231
format: 1
title: "spurious-error in check, item: NameError: name 'sN' is not defined"
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
graph: |
  t0 = item(x0)
  check(t0 <= size(x1, 0))
outputs: []
expect:
  - {target: inductor, verdict: spurious-error}
