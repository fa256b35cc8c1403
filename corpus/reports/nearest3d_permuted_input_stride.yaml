format: 1
title: stride in upsample_nearest3d
inputs:
  x0: {dtype: float32, size: [1, 2, 1, 1, 1], stride: [2, 1, 2, 2, 2], fill: zeros}
graph: |
  t0 = upsample_nearest3d.vec(x0, [1, 1, 3], None)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: stride}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
