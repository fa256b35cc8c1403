# Upstream: https://github.com/pytorch/pytorch/issues/196013
format: 1
title: "compile-error in user_kernel: AssertionError: auto_functionalized_vN was not removed"
inputs:
  x0: {dtype: complex64, size: [], fill: zeros}
graph: |
  user_kernel(x0)
outputs: []
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
