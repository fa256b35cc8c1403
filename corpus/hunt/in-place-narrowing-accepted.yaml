# Near upstream: https://github.com/pytorch/pytorch/issues/197554
format: 1
title: "missing-error in mul_: RuntimeError: result type Long can't be cast to the desired output type Bool"
inputs:
  x0: {dtype: bool, size: [], fill: zeros}
graph: |
  t0 = mul_.Tensor(x0, 0)
outputs: []
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
