format: 1
title: Cancellation inside an in-place operator on bfloat16
inputs:
  x0: {dtype: bfloat16, size: [10], fill: normal, seed: 793}
  x1: {dtype: int64, size: [10], offset: 1, fill: arange}
graph: |
  t0 = add_.Tensor(x0, x1, alpha=0.1)
outputs: [t0]
expect:
  - {target: builtin, verdict: inconclusive}
