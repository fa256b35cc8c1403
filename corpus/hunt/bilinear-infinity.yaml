format: 1
title: "value in sort, upsample_bilinear2d"
inputs:
  x0: {dtype: float32, size: [1, 2, 2, 1], offset: 175, fill: special, seed: 700}
graph: |
  t0 = upsample_bilinear2d.vec(x0, [3, 2], False, None)
  t1, t2 = sort.stable(t0, stable=True, dim=-3)
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
