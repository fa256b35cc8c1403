# Upstream: https://github.com/pytorch/pytorch/issues/174963
format: 1
title: "value in fft_ifftshift, as_strided"
inputs:
  x0: {dtype: float32, size: [1, 2, 2, 1], stride: [4, 1, 2, 2], fill: arange}
graph: |
  t0 = fft_ifftshift(x0, dim=[2, 1])
  t1 = as_strided(t0, [2], [1])
outputs: [t1]
expect:
  - {target: inductor, verdict: value}
