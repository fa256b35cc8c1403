format: 1
title: shape in _unique2
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = _unique2(x0)
  t1 = select.int(t0, 0, 0)
outputs: [t1]
expect:
  - {target: inductor, verdict: shape}
