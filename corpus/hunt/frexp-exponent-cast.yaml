format: 1
title: "compile-error in cosh, frexp: C++ compile error: no matching function for call to ‘convert<float>(at::vec::CPU_CAPABILITY::VectorizedN<int, N>&)’"
inputs:
  x0: {dtype: float64, size: [16], fill: zeros}
graph: |
  t0, t1 = frexp.Tensor(x0)
  t2 = cosh(t1)
outputs: [t2]
expect:
  - {target: inductor, verdict: compile-error}
