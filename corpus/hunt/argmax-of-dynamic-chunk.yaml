# Near upstream: https://github.com/pytorch/pytorch/issues/197087
format: 1
title: "compile-error in argmax: C++ compile error: expected ‘)’ before ‘}’ token"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2, 3], fill: zeros}
graph: |
  t0, t1 = chunk(x0, 2, dim=1)
  t2 = mul.Tensor(t1, t1)
  t3 = argmax(t2)
outputs: [t3]
expect:
  - {target: inductor, verdict: compile-error}
