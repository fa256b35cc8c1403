format: 1
title: "compile-error in bincount, check: lowering <built-in function mod>: AttributeError: 'int' object has no attribute 'is_nonnegative'"
inputs:
  x0: {dtype: int64, size: [1], fill: ones}
  x1: {dtype: float32, size: [2], fill: zeros}
graph: |
  t0 = bincount(x0)
  check(size(t0, 0) % 1 == 0)
  check(size(t0, 0) == size(x1, 0))
outputs: []
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
