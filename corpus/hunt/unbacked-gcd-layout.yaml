format: 1
title: "layout-assert in gcd: unexpected size or stride of torch.ops.aten.gcd.default"
inputs:
  x0: {dtype: int64, size: [2, 2, 2], stride: [6, 30, 3], fill: zeros, dims: [auto, auto, unbacked]}
graph: |
  t0 = gcd(x0, x0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: layout-assert}
