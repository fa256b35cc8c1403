format: 1
title: value in as_strided
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2, 3], offset: 5, fill: arange}
graph: |
  t0 = as_strided(x0, [], [], storage_offset=storage_offset(x0))
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: value}
