format: 1
title: "compile-error in view: lowering aten.view.dtype: RuntimeError: self.stride(N) must be N to view Float as Byte (different element sizes), but got N"
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], fill: zeros}
graph: |
  t0 = contiguous(x0)
  t1 = view.dtype(t0, uint8)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
