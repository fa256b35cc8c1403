format: 1
title: alias in fft_ihfft
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
graph: |
  t0 = fft_ihfft(x0)
  t1 = imag(t0)
outputs: [t0, t1]
expect:
  - {target: inductor, verdict: alias}
