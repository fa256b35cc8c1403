format: 1
title: "compile-error in diag: lowering aten.diagonal.default: TypeError: evaluate_min(N, uN) with unbacked symints"
inputs:
  x0: {dtype: float32, size: [2, 1], fill: zeros, dims: [auto, unbacked]}
graph: |
  t0 = diag(x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
