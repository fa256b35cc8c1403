format: 1
title: "compile-error in _upsample_bicubic2d_aa: RuntimeError: isIntList() INTERNAL ASSERT FAILED at PATH please report a bug to PyTorch. Expected IntList but got GenericList"
dims: dynamic
inputs:
  x0: {dtype: float32, size: [1, 2, 1, 1], requires_grad: true, fill: zeros}
graph: |
  t0 = _upsample_bicubic2d_aa.vec(x0, None, False, [2.0, 1.0])
outputs: [t0]
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.15", verdict: compile-error}
