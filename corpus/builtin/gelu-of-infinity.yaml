format: 1
title: gelu of infinity is infinity, as float64 shows, where eager float32 may give NaN
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
  x1: {dtype: int64, size: [2], fill: ones}
graph: |
  t0 = div.Tensor(x1, x0)
  t1 = gelu(t0)
outputs: [t1]
