format: 1
title: value in hann_window
graph: |
  t0 = hann_window(1)
outputs: [t0]
expect:
  - {target: openvino, verdict: value}
