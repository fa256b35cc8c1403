format: 1
title: alias in dropout
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = dropout(x0, 0.1, False)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: alias}
