format: 1
title: "dtype in cumsum, ones"
graph: |
  t0 = ones([0])
  t1 = cumsum(t0, -1, dtype=float16)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: dtype}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
