format: 1
title: "missing-error in upsample_nearest2d: RuntimeError: Input and output sizes should be greater than N, but got input (H: N, W: N) output (H: N, W: N)"
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 1], fill: zeros}
graph: |
  t0 = upsample_nearest2d.vec(x0, None, [0.5, 1.0])
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: missing-error}
