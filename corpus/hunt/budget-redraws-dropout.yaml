# Upstream: https://github.com/pytorch/pytorch/issues/190758
format: 1
title: "gradient in dropout, tanh"
options: {functorch.activation_memory_budget: 0.75}
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  t0 = dropout(x0, 0.25, True)
  t1 = tanh(t0)
outputs: [t1]
expect:
  - {target: aot_eager, verdict: gradient}
  - {target: builtin, verdict: refused}
