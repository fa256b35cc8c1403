format: 1
title: stride in cat
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = cat([x0])
outputs: [t0]
expect:
  - {target: inductor, verdict: stride}
