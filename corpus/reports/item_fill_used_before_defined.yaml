format: 1
title: "compile-error in fill_, zero_: RuntimeError: Argument 'sym_size_int_N' of Node 'full_default' was used before it has been defined! Please check that Nodes in the graph are topologically ordered"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [6, 5], requires_grad: true, fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  zero_(t0)
  t1 = view(t0, [30])
  t2 = mul.Tensor(t1, t1)
  fill_.Scalar(t2, 1.0)
outputs: [t2]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
