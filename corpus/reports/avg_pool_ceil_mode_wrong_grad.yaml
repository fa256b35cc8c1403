format: 1
title: gradient in avg_pool2d
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [1, 1, 1], requires_grad: true, fill: zeros}
graph: |
  t0 = avg_pool2d(x0, [1, 3], ceil_mode=True)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: gradient}
