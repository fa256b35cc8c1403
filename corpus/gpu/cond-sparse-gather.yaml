format: 2
title: "compile-error in cond, gather: NotImplementedError: Cannot access storage of SparseTensorImpl"
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
  x1: {dtype: int64, size: [], fill: zeros}
  x2: {dtype: bool, size: [], fill: zeros}
graph: |
  cond(x2)
    t0 = gather(x0, 0, x1, sparse_grad=True)
  otherwise([t0])
    t1 = mul.Tensor(x0, x0)
  t2 = end([t1])
outputs: [t2]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
  - {target: builtin, verdict: refused}
