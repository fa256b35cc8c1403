format: 1
title: dtype in cosine_similarity
inputs:
  x0: {dtype: float16, size: [1, 1], fill: ones}
graph: |
  t0 = cosine_similarity(x0, x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: dtype}
