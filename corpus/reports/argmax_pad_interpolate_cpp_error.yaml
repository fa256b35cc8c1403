format: 1
title: "compile-error in argmax, pad, upsample_bilinear2d: C++ compile error: ‘decltype’ evaluates to ‘float’, which is not a class or enumeration type"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = argmax(x0)
  t1 = to.dtype(t0, float32)
  t2 = reshape(t1, [1, 1, 1, 1])
  t3 = pad(t2, [0, 0, 0, 0, 0, 1])
  t4 = upsample_bilinear2d.vec(t3, [1, 1], False, None)
outputs: [t4]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: compile-error}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
