# Near upstream: https://github.com/pytorch/pytorch/issues/185497
format: 1
title: "spurious-error in atan2_: RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [N]], which is output N of torch::autograd::CopyBackwards, is at versio"
calls:
  - {with: {backward: true}}
inputs:
  x0: {dtype: float32, size: [1], fill: zeros}
  x1: {dtype: float32, size: [], requires_grad: true, fill: zeros}
graph: |
  t0 = atan2_(x0, x1)
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.16.0", verdict: spurious-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
