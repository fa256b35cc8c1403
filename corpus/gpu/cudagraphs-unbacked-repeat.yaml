format: 1
title: "spurious-error in item, repeat: AssertionError:"
options: {inductor.triton.cudagraphs: true}
calls:
  - {}
  - {}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
  x1: {dtype: int64, size: [], fill: ones}
graph: |
  t0 = item(x1)
  t1 = repeat(x0, [t0])
outputs: [t1]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
