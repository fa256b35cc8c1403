format: 1
title: "compile-error in mul: a guard on a data-dependent size"
options: {inductor.triton.cudagraphs: true}
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = mul.Tensor(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
