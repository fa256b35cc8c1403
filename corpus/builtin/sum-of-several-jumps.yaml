format: 1
title: Only a rare combination of nine jumps moves this element as far as rounding did
inputs:
  x0: {dtype: float32, size: [9, 9, 3], fill: normal, seed: 682}
graph: |
  t0 = abs(x0)
  t1 = cosh(t0)
  t2 = acosh(t1)
  t3 = remainder.Tensor(t2, t0)
  t4 = fft_rfftn(t3, dim=[-3])
  t5 = tanh(t4)
outputs: [t5]
expect:
  - {target: builtin, verdict: inconclusive}
