format: 1
title: "missing-error in check, item, sum: RuntimeError: Expected cond to be True, but got False. (Could this error message be improved? If so, please report an enhancement request to PyTorch.)"
inputs:
  x0: {dtype: int64, size: [1, 1, 2], fill: ones}
  x1: {dtype: float32, size: [1], fill: zeros, dims: [unbacked]}
graph: |
  t0 = sum(x0)
  t1 = item(t0)
  t2 = narrow(x0, 2, 0, t1)
  check(size(t2, 2) == size(x1, 0))
outputs: []
expect:
  - {target: inductor, verdict: missing-error}
