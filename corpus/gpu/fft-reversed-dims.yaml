format: 1
title: "layout-assert in fft_ifft2: unexpected size or stride of torch.ops.aten._fft_c2c.default"
inputs:
  x0: {dtype: float32, size: [2, 3], fill: zeros}
graph: |
  t0 = fft_ifft2(x0, dim=[1, 0])
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: layout-assert}
