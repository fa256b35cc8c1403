format: 1
title: "compile-error in nan_to_num: RuntimeError: Complex dtype is not supported for isneginf, got dtype torch.complexN"
inputs:
  x0: {dtype: complex64, size: [], fill: zeros}
graph: |
  t0 = nan_to_num(x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: compile-error}
