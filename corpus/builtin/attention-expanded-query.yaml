format: 1
title: Eager leaves part of this result unwritten, so its values do not count
inputs:
  x4: {dtype: float32, size: [1, 2, 3], stride: [1, 0, 1], offset: 3, fill: quarters}
graph: |
  t8 = scaled_dot_product_attention(x4, x4, x4)
outputs: [t8]
expect:
  - {target: builtin, verdict: inconclusive}
