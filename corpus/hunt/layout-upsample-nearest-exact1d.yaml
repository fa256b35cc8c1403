# Near upstream: https://github.com/pytorch/pytorch/issues/183771
format: 1
title: "value in _upsample_nearest_exact1d, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2, 1], stride: [1, 2, 2], fill: arange}
graph: |
  t0 = _upsample_nearest_exact1d.vec(x0, [1], None)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
