# Near upstream: https://github.com/pytorch/pytorch/issues/144187
format: 1
title: "layout-assert in fft_fft: unexpected size or stride of torch.ops.aten.constant_pad_nd.default"
dims: dynamic
calls:
  - {s0: 3, with: {backward: true}}
inputs:
  x0: {dtype: complex64, size: [2, 2], conj: true, requires_grad: true, fill: zeros}
graph: |
  t0 = fft_fft(x0, n=s0, dim=-2)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, verdict: layout-assert}
