format: 1
title: cumsum_of_constant_ignores_dtype.py
graph: |
  t0 = ones([3, 6], dtype=bool)
  t1 = detach(t0)
  t2 = cumsum(t1, -1, dtype=float16) as method
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: dtype}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
