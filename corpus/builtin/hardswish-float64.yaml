format: 1
title: On a GPU, hardswish has float32's sixth even in float64, which shows after cancellation
inputs:
  x0: {dtype: float64, size: [4], fill: uniform, range: [50, 100]}
graph: |
  t0 = hardswish(x0)
  t1 = sub(t0, x0)
outputs: [t1]
