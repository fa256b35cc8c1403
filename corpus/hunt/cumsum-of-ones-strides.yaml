format: 1
title: "stride in cumsum, ones"
graph: |
  t0 = ones([1, 2], dtype=int32)
  t1 = cumsum(t0, 0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.15", verdict: stride}
