format: 1
title: "compile-error in argsort: AssertionError: Guard failed on the same frame it was created. This is a bug - please create an issue.Guard fail reason: N/N: xN.stride()[N] == xN.size()[N]  # (unknown source xN.stride()[N], please f"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [1, 2], fill: zeros}
  x1: {dtype: int64, size: [1, 2], stride: [1, 1], fill: zeros}
graph: |
  t0 = argsort.stable_out(x0, stable=True, out=x1)
outputs: []
expect:
  - {target: inductor, verdict: compile-error}
