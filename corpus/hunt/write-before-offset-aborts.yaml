# Near upstream: https://github.com/pytorch/pytorch/issues/140171
format: 1
title: "crash in add_, as_strided: killed by a signal: Aborted"
calls:
  - {}
  - {x0: {offset: 0}}
inputs:
  x0: {dtype: float32, size: [], offset: 1, fill: zeros}
graph: |
  t0 = as_strided(x0, [], [], storage_offset=0)
  add_.Tensor(t0, 1)
outputs: []
expect:
  - {target: inductor, torch: "<2.14.1", verdict: mutation}
  - {target: inductor, torch: ">=2.14.1", verdict: crash}
