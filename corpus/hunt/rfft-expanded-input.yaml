# Near upstream: https://github.com/pytorch/pytorch/issues/106623
format: 1
title: "layout-assert in fft_rfft: unexpected size or stride of torch.ops.aten._fft_r2c.default"
inputs:
  x0: {dtype: float32, size: [1, 2, 2], stride: [16, 0, 0], fill: zeros}
graph: |
  t0 = fft_rfft(x0, dim=-3)
outputs: [t0]
expect:
  - {target: inductor, verdict: layout-assert}
