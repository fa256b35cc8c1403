format: 1
title: "spurious-error in _weight_norm: RuntimeError: expected scalar type Float but found Half"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float16, size: [1], requires_grad: true, fill: ones}
graph: |
  t0 = _weight_norm(x0, x0)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
