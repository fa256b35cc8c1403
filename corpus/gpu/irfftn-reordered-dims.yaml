format: 1
title: "layout-assert in fft_irfftn: unexpected size or stride of torch.ops.aten._fft_c2r.default"
inputs:
  x0: {dtype: float32, size: [1, 2], fill: zeros}
graph: |
  t0 = fft_irfftn(x0, s=[-1, 2], dim=[1, 0])
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: layout-assert}
