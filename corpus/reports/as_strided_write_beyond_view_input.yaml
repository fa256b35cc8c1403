format: 1
title: "compile-error in add_, as_strided: RuntimeError: as_strided_scatter: sizes [], strides [], storage offset N  and itemsize N requiring a storage size of N are out of bounds for storage of size N"
inputs:
  x0: {dtype: float32, size: [], storage: 3, fill: zeros}
graph: |
  t0 = as_strided(x0, [], [], storage_offset=1)
  add_.Tensor(t0, 1)
outputs: []
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
