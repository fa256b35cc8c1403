format: 1
title: s.py
inputs:
  x0: {dtype: float32, size: [300], values: {file: imported.tensors, at: 0, count: 300}}
graph: |
  t0 = cos(x0) as method
outputs: [t0]
