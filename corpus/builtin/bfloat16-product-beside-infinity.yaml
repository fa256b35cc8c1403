format: 1
title: Eager's bfloat16 product lets an infinity spoil the row before it, for some sizes only
inputs:
  x0: {dtype: bfloat16, size: [9, 7, 3], fill: zeros}
  x1: {dtype: bfloat16, size: [9, 3, 17], fill: ones}
graph: |
  t0 = select.int(x0, 1, 1)
  t1 = fill_.Scalar(t0, inf)
  t2 = bmm(x0, x1)
outputs: [t2]
