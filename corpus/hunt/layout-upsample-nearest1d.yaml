# Near upstream: https://github.com/pytorch/pytorch/issues/183771
format: 1
title: "value in upsample_nearest1d, as_strided"
inputs:
  x0: {dtype: float32, size: [2, 2, 1], stride: [1, 2, 2], fill: arange}
graph: |
  t0 = upsample_nearest1d.vec(x0, [1], None)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
