# Near upstream: https://github.com/pytorch/pytorch/issues/143121
format: 1
title: "layout-assert in conv2d: unexpected size or stride of torch.ops.aten.convolution.default"
options: {inductor.cpp_wrapper: true}
inputs:
  x0: {dtype: float32, size: [1, 2, 2], stride: [4, 1, 2], fill: zeros, dims: [unbacked]}
  x1: {dtype: float32, size: [2, 1, 1, 1], fill: zeros}
graph: |
  t0 = conv2d(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1, <2.16.0", verdict: layout-assert}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
