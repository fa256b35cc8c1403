# Near upstream: https://github.com/pytorch/pytorch/issues/170761
format: 1
title: "compile-error in gather: NotImplementedError: Cannot access storage of SparseTensorImpl"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [1], requires_grad: true, fill: zeros}
  x1: {dtype: int64, size: [1], fill: zeros}
graph: |
  t0 = gather(x0, 0, x1, sparse_grad=True)
  t1 = mul.Tensor(t0, t0)
outputs: [t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
