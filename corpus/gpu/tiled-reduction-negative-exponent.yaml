format: 1
title: "compile-error in rms_norm: AssertionError: exponent must be non-negative, got N"
dims: dynamic
options: {inductor.triton.prefer_nd_tiling: true, inductor.triton.tile_reductions: true}
inputs:
  x0: {dtype: float32, size: [3], fill: zeros}
graph: |
  t0, t1 = split.Tensor(x0, (size(x0, 0) + 1) // 2)
  t2 = expand(t1, [2, -1])
  t3 = rms_norm(t2, [1])
outputs: [t3]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: compile-error}
