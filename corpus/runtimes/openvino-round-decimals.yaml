format: 1
title: value in round
inputs:
  x0: {dtype: float32, size: [], values: [-2.3]}
graph: |
  t0 = round.decimals(x0, decimals=1)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
