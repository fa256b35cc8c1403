format: 1
title: "compile-error in as_strided, view_as: AssertionError: Expected is_stride_order_storage_and_layout(x, order)"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [2, 2], fill: zeros}
graph: |
  t0 = as_strided(x0, [2, numel(x0) - 5 + 1], [0, 1])
  t1 = view_as(t0, t0)
outputs: [t1]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
