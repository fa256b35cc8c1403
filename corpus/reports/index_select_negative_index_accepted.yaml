# Upstream: https://github.com/pytorch/pytorch/issues/169779
format: 1
title: "missing-error in index_select: IndexError: index out of range in self"
inputs:
  x0: {dtype: float32, size: [4], fill: zeros}
  x1: {dtype: int64, size: [], fill: integers, seed: 0}
graph: |
  t0 = index_select(x0, 0, x1)
outputs: [t0]
expect:
  - {target: inductor, verdict: missing-error}
