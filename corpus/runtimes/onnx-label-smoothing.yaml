format: 1
title: value in cross_entropy_loss
inputs:
  x0: {dtype: int64, size: [1, 1], fill: zeros}
  x1: {dtype: float32, size: [1, 2, 1], fill: arange}
graph: |
  t0 = cross_entropy_loss(x1, x0, label_smoothing=1.0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: value}
