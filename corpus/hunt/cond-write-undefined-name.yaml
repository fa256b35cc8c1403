format: 2
title: "spurious-error in cond: NameError: name 'uN' is not defined"
calls:
  - {with: {grad: false}}
inputs:
  x0: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
  x1: {dtype: bool, size: [], fill: zeros}
  x2: {dtype: float32, size: [], fill: zeros}
graph: |
  cond(x1)
    add_.Tensor(x2, 1)
    t0 = mul.Tensor(x0, x0)
  otherwise([t0])
    t1 = mul.Tensor(x0, x0)
  t2 = end([t1])
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.11", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: spurious-error}
