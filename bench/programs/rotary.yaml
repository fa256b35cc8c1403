format: 1
title: Rotary embedding
inputs:
  x: {dtype: float32, size: [16, 512, 128], fill: normal, seed: 1}
  c: {dtype: float32, size: [512, 128], fill: normal, seed: 2}
  s: {dtype: float32, size: [512, 128], fill: normal, seed: 3}
graph: |
  low = slice(x, 2, 0, 64)
  high = slice(x, 2, 64, 128)
  n = neg(high)
  turned = cat([n, low], 2)
  a = mul(x, c)
  b = mul(turned, s)
  y = add(a, b)
outputs: [y]
