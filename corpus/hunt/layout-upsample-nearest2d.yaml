# Near upstream: https://github.com/pytorch/pytorch/issues/183771
format: 1
title: "value in upsample_nearest2d, as_strided"
inputs:
  x0: {dtype: bfloat16, size: [1, 2, 1, 3], stride: [20, 1, 4, 1], fill: arange}
graph: |
  t0 = upsample_nearest2d.vec(x0, None, [2.0, 2.0])
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
