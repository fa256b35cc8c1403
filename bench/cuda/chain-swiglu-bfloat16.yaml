format: 1
title: A gated SiLU
device: cuda
inputs:
  x: {dtype: bfloat16, size: [32768, 4096], fill: uniform, seed: 1}
  y: {dtype: bfloat16, size: [32768, 4096], fill: uniform, seed: 2}
graph: |
  a = silu(x)
  z = mul(a, y)
outputs: [z]
