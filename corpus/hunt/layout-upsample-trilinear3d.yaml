format: 1
title: "value in upsample_trilinear3d, as_strided"
inputs:
  x0: {dtype: bfloat16, size: [2, 2, 1, 1, 1], stride: [0, 1, 64, 32, 2], fill: arange}
graph: |
  t0 = upsample_trilinear3d.vec(x0, [1, 1, 2], False, None)
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
