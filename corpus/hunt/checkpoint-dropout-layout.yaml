format: 2
title: "value in checkpoint, clone, dropout"
inputs:
  x0: {dtype: float32, size: [3, 2], stride: [1, 3], requires_grad: true, fill: ones}
graph: |
  t0 = clone(x0, memory_format=contiguous_format)
  checkpoint()
    t1 = dropout(t0, 0.25, True)
  t2 = end([t1])
outputs: [t2]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.15", verdict: value}
