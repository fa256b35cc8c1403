format: 2
title: value in branch (with default)
calls:
  - {s0: true}
  - {s0: false}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
homes: {s0: default}
graph: |
  branch(s0)
    add_.Tensor(x0, 1)
  otherwise([])
  end([])
outputs: [x0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: value}
  - {target: builtin, verdict: refused}
