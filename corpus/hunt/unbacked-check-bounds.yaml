format: 1
title: "spurious-error in check, unique_consecutive: AssertionError: tgt_bound=VR[N] not a subset of src_bound=VR[N]"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
graph: |
  t0 = unique_consecutive(x0)
  check(size(x1, 0) == size(t0, 0))
outputs: []
expect:
  - {target: inductor, torch: "<2.16.0", verdict: spurious-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
