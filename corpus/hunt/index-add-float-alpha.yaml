format: 1
title: "spurious-error in index_add: RuntimeError: alpha argument of type <class 'float'> cannot be safely cast to type <class 'int'>!"
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = index_add(x0, -1, x0, x0, alpha=0.1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.15", verdict: spurious-error}
