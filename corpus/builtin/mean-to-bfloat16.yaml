format: 1
title: A mean in half precision does not round its terms first
inputs:
  x0: {dtype: float32, size: [3], values: [1.2563108130904603, 0.3559319107720826, -1.5115381962683578]}
graph: |
  t0 = mean.dim(x0, [], dtype=bfloat16)
outputs: [t0]
