format: 1
title: "shape in baddbmm_, ones"
inputs:
  x0: {dtype: float32, size: [1, 1, 1], requires_grad: true, fill: zeros}
  x1: {dtype: float32, size: [1, 1, 1], fill: zeros}
  x2: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = baddbmm_(x1, x0, x0)
  t1 = ones([])
  t2 = add_.Tensor(x2, 1)
outputs: [t1, t2]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.16.0", verdict: shape}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
