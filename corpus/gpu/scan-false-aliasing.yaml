format: 2
title: "compile-error in scan: RuntimeError: scan might be aliasing the input or the output!"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], requires_grad: true, fill: zeros}
  x1: {dtype: float32, size: [1, 1, 1], fill: zeros}
graph: |
  t0, t1 = scan([x1], [x0])
    t2 = mul.Tensor(t1, t1)
    t3 = mul.Tensor(t2, t2)
  t4, t5 = end([t2, t3])
outputs: []
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
  - {target: builtin, verdict: refused}
