format: 1
title: "alias in add_, diagonal, movedim, mul"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = diagonal(t0, dim1=1, dim2=0)
  t2 = movedim.int(t0, 0, 0)
  t3 = add_.Tensor(t2, 1)
outputs: [t0, t1]
expect:
  - {target: inductor, verdict: alias}
