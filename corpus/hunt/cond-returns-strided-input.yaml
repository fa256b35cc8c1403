format: 2
title: "compile-error in cond, sub: RuntimeError: It seems one of cond's output stride is not a simple accumulative multiplication of sizes. This could be because cond returns a slice of a tensor, which is not dense in memory. True bran"
inputs:
  x0: {dtype: float32, size: [1], stride: [2], fill: zeros}
  x1: {dtype: bool, size: [], fill: zeros}
graph: |
  cond(x1)
    t0 = sub.Tensor(x0, 0.0)
  otherwise([t0])
    t1 = mul.Tensor(x0, x0)
  t2 = end([t1])
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.11", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
