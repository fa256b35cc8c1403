format: 1
title: alias in channel_shuffle
inputs:
  x0: {dtype: float32, size: [1, 1, 1], fill: zeros}
graph: |
  t0 = channel_shuffle(x0, 1)
outputs: [t0]
expect:
  - {target: inductor, verdict: alias}
