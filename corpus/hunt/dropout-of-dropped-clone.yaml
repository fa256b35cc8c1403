format: 2
title: "value in batch_norm, checkpoint, clone, dropout"
inputs:
  x0: {dtype: float32, size: [2], requires_grad: true, fill: zeros}
  x1: {dtype: float32, size: [2, 2], stride: [1, 2], fill: ones}
  x2: {dtype: float32, size: [1, 2], fill: zeros}
graph: |
  t0 = clone(x1, memory_format=contiguous_format)
  checkpoint()
    t1 = dropout(t0, 0.5, True)
  t2 = end([t1])
  t3 = batch_norm(x2, x0, None, None, None, True, 1.0, 0.1, True)
outputs: [t2, t3]
expect:
  - {target: inductor, torch: "<2.15", verdict: value}
  - {target: builtin, verdict: refused}
