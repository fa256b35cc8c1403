# Upstream: https://github.com/pytorch/pytorch/issues/193265
format: 1
title: "compile-error in cumsum, full: IndexError: tuple index out of range"
graph: |
  t0 = full([], 2.5)
  t1 = cumsum(t0, 0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
