format: 1
title: "spurious-error in fft_rfft, as_strided: RuntimeError: setStorage: sizes [N], strides [N], storage offset N, and itemsize N requiring a storage size of N are out of bounds for storage of size N"
inputs:
  x0: {dtype: float32, size: [], offset: 1, fill: zeros}
graph: |
  t0 = as_strided(x0, [1], [0], storage_offset=1)
  t1 = fft_rfft(t0)
outputs: [t1]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
