# Near upstream: https://github.com/pytorch/pytorch/issues/163243
format: 1
title: "compile-error in abs, fft_ifft: RuntimeError: self.stride(N) must be N to view ComplexDouble as Double (different element sizes), but got sN"
dims: dynamic
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: complex128, size: [1, 2, 1], requires_grad: true, fill: zeros}
graph: |
  t0 = fft_ifft(x0, n=2, dim=-3)
  t1 = abs(t0)
outputs: [t0, t1]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: spurious-error}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
