format: 1
title: RMS norm, written out
inputs:
  x: {dtype: float32, size: [1024, 1024], fill: normal, seed: 1}
  w: {dtype: float32, size: [1024], fill: normal, seed: 2}
graph: |
  s = mul(x, x)
  m = mean(s, [1], keepdim=True)
  e = add(m, 1e-06)
  r = rsqrt(e)
  n = mul(x, r)
  y = mul(n, w)
outputs: [y]
