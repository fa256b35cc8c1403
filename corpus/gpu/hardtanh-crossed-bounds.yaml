format: 1
title: "spurious-error in hardtanh: ValueError: min_val cannot be greater than max_val"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = hardtanh(x0, min_val=1, max_val=0.7)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
