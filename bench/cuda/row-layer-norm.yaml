format: 1
title: Layer normalisation with weight and bias
device: cuda
inputs:
  x: {dtype: float32, size: [16384, 4096], fill: uniform, seed: 1}
  weight: {dtype: float32, size: [4096], fill: uniform, seed: 2}
  bias: {dtype: float32, size: [4096], fill: uniform, seed: 3}
graph: |
  z = layer_norm(x, [4096], weight, bias)
outputs: [z]
