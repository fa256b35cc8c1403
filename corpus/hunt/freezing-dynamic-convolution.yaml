format: 1
title: "compile-error in conv3d: AssertionError: expected (<class 'numpy.integer'>, <class 'numpy.floating'>, <class 'int'>, <class 'float'>), got <class 'NoneType'>"
dims: dynamic
options: {inductor.freezing: true}
calls:
  - {with: {grad: false}}
inputs:
  x0: {dtype: float32, size: [1, 1, 1, 3], fill: zeros}
  x1: {dtype: float32, size: [1, 1, 1, 1, 2], fill: zeros}
graph: |
  t0 = conv3d(x0, x1)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.11", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
