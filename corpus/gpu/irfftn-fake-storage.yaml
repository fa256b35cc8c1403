format: 1
title: "spurious-error in fft_irfftn: RuntimeError: setStorage: sizes [N], strides [N], storage offset N, and itemsize N requiring a storage size of N are out of bounds for storage of size N"
inputs:
  x0: {dtype: float32, size: [2, 1], fill: zeros}
graph: |
  t0 = fft_irfftn(x0, dim=[1, 0])
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
