# Upstream: https://github.com/pytorch/pytorch/issues/197109
format: 1
title: "value in channel_shuffle, as_strided"
inputs:
  x0: {dtype: float32, size: [1, 2, 1, 2], stride: [4, 1, 4, 2], fill: arange}
graph: |
  t0 = channel_shuffle(x0, 1)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
