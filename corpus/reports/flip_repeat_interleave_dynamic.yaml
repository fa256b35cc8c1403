format: 1
title: "value in flip, repeat_interleave"
inputs:
  x0: {dtype: float32, size: [2, 2], fill: arange, dims: [dynamic, dynamic]}
graph: |
  t0 = t(x0)
  t1 = repeat_interleave.self_int(t0, 2)
  t2 = flip(t1, [0])
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: value}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
