format: 1
title: roll keeps a channels-last layout on the CPU, and returns a contiguous tensor on a GPU
inputs:
  x0: {dtype: float32, size: [2, 2, 1, 2], stride: [4, 1, 4, 2], fill: arange}
graph: |
  t0 = roll(x0, [1], dims=[0])
outputs: [t0]
