# Upstream: https://github.com/pytorch/pytorch/issues/122773
format: 1
title: "spurious-error in gather: RuntimeError: Cannot call numel() on tensor with symbolic sizes/strides"
dims: dynamic
inputs:
  x0: {dtype: int64, size: [2], fill: zeros}
  x1: {dtype: float32, size: [2], fill: zeros}
  x2: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = gather.out(x2, 0, x0, out=x1)
outputs: []
expect:
  - {target: inductor, verdict: spurious-error}
