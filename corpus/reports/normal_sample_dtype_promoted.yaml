format: 1
title: normal_sample_dtype_promoted.py
inputs:
  x0: {dtype: float16, size: [5], values: [1.0302734375, -0.50732421875, -0.1016845703125, 1.3583984375, -3.07421875]}
  x1: {dtype: float32, size: [5], values: [0.7564066052436829, 0.5672389268875122, 1.4065865278244019, 1.4175260066986084, 0.9235561490058899]}
graph: |
  t0, t1 = broadcast_tensors([x0, x1])
  t2 = expand(t0, [5])
  t3 = expand(t1, [5])
  t4 = normal.Tensor_Tensor(t2, t3)
outputs: [t4]
expect:
  - {target: inductor, verdict: dtype}
