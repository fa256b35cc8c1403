format: 1
title: value in upsample_linear1d
inputs:
  x0: {dtype: float32, size: [1, 1, 2], fill: arange}
graph: |
  t0 = upsample_linear1d.vec(x0, [1], False, None)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
