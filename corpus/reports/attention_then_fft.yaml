format: 1
title: "layout-assert in fft_fft: unexpected size or stride of torch.ops.aten._fft_r2c.default"
inputs:
  x0: {dtype: float32, size: [2, 2, 1], stride: [1, 2, 1], fill: zeros}
graph: |
  t0 = fft_fft(x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: layout-assert}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
