# Near upstream: https://github.com/pytorch/pytorch/issues/140171
format: 1
title: "value in add_, as_strided"
inputs:
  x0: {dtype: float32, size: [], offset: 1, fill: zeros}
graph: |
  t0 = add_.Tensor(x0, 1)
  t1 = as_strided(t0, [], [], storage_offset=0)
  t2 = add_.Tensor(t1, 1)
outputs: [t2]
expect:
  - {target: inductor, verdict: value}
