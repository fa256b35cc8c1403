format: 1
title: value in argmin
inputs:
  x0: {dtype: float32, size: [2, 2], stride: [1, 2], values: [0.3676733672618866, -0.9740912318229675, -0.8976410031318665, 0.9449867606163025]}
graph: |
  t0 = argmin(x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: value}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
