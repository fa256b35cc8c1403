format: 1
title: value in avg_pool2d
inputs:
  x0: {dtype: float32, size: [1, 1, 2], fill: ones}
graph: |
  t0 = avg_pool2d(x0, [1, 2], divisor_override=1)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: value}
