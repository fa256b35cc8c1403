# Upstream: https://github.com/pytorch/pytorch/issues/193757
format: 1
title: "missing-error in binary_cross_entropy: RuntimeError: all elements of input should be between N and N"
inputs:
  x0: {dtype: float32, size: [], values: [17.0]}
graph: |
  t0 = binary_cross_entropy(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: missing-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
