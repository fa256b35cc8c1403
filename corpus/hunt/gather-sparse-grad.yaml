# Near upstream: https://github.com/pytorch/pytorch/issues/95187
format: 1
title: "compile-error in gather: RuntimeError: The tensor has a non-zero number of elements, but its data is not allocated yet."
inputs:
  x0: {dtype: float32, size: [1], requires_grad: true, fill: zeros}
  x1: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = gather(x0, 0, x1, sparse_grad=True)
outputs: [t0, t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: compile-error}
