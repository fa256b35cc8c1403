# Upstream: https://github.com/pytorch/pytorch/issues/198057
format: 1
title: value in remainder
inputs:
  x0: {dtype: float32, size: [16], fill: zeros}
graph: |
  t0 = remainder.Scalar(x0, inf)
outputs: [t0]
expect:
  - {target: inductor, verdict: value}
