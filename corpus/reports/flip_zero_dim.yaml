format: 1
title: flip_zero_dim.py
inputs:
  x0: {dtype: float32, size: [6], values: [-0.9233961701393127, -1.284175157546997, -0.8729233741760254, 0.1461227983236313, 1.6909551620483398, -1.0565723180770874]}
graph: |
  t0 = mean(x0) as method
  t1 = flip(t0, [0]) as method
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
