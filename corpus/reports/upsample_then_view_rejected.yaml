format: 1
title: "spurious-error in upsample_bilinear2d: ValueError: Cannot view a tensor with shape torch.Size([N]) and strides (N) as a tensor with shape (N,)!"
inputs:
  x0: {dtype: float32, size: [1, 2, 1, 1], stride: [2, 1, 2, 1], fill: zeros}
graph: |
  t0 = upsample_bilinear2d.vec(x0, None, False, [2.0, 2.0])
  t1 = view(t0, [-1])
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: spurious-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
