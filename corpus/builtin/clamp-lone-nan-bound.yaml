format: 1
title: what a lone bound of NaN does depends on LibTorch's version
inputs:
  x0: {dtype: float32, size: [3], fill: arange}
graph: |
  t0 = clamp(x0, min=nan)
  t1 = clamp(x0, max=nan)
outputs: [t0, t1]
