format: 1
title: Arithmetic on a size that leaves 64 bits raises
calls: [{k: 2}, {k: 0}, {k: 1}, {k: -1}, {k: 4}, {k: 9}, {k: -7}]
inputs:
  x: {size: [4, 4]}
graph: |
  u = k
  r = full([2],u*4611686018427387904)
outputs: [r]
