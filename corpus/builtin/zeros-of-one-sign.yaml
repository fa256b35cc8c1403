format: 1
title: Eager's zeros have mixed signs and compiled code's are all positive
inputs:
  x0: {dtype: float32, size: [5, 2], fill: normal, seed: 0}
graph: |
  t0 = softshrink(x0, lambd=3)
  t1 = rsqrt(t0)
  t2 = fft_irfft2(t1)
outputs: [t2]
expect:
  - {target: builtin, verdict: inconclusive}
