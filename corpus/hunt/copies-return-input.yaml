format: 1
title: "alias in linalg_matrix_power, repeat_interleave"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
graph: |
  t0 = linalg_matrix_power(x0, 1)
  t1 = repeat_interleave.self_int(t0, 1)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: alias}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
