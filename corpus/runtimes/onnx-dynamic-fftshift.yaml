format: 1
title: "compile-error in fft_fftshift: TypeError: Unsupported attribute type: '<class 'list'>'"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
graph: |
  t0 = fft_fftshift(x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: compile-error}
