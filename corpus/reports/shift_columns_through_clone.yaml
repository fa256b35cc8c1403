# Upstream: https://github.com/pytorch/pytorch/issues/197829
format: 1
title: "value in clone, copy_"
inputs:
  x0: {dtype: float32, size: [18], fill: arange}
graph: |
  t0 = slice.Tensor(x0, end=-1)
  t1 = clone(t0)
  t2 = slice.Tensor(x0, start=1)
  copy_(t2, t1)
outputs: [x0]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: value}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
