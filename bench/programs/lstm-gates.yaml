format: 1
title: The pointwise part of an LSTM cell
inputs:
  gates: {dtype: float32, size: [256, 4096], fill: normal, seed: 1}
  c: {dtype: float32, size: [256, 1024], fill: normal, seed: 2}
graph: |
  a, b, d, e = chunk(gates, 4, 1)
  i = sigmoid(a)
  f = sigmoid(b)
  g = tanh(d)
  o = sigmoid(e)
  kept = mul(f, c)
  fresh = mul(i, g)
  cell = add(kept, fresh)
  t = tanh(cell)
  y = mul(o, t)
outputs: [y, cell]
