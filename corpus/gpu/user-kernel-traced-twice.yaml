format: 1
title: "compile-error in user_kernel: AssertionError:"
inputs:
  x0: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = mul.Tensor(t0, t0)
  user_kernel(t0)
outputs: [t0, t1]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
