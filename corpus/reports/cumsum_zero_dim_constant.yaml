format: 1
title: cumsum_zero_dim_constant.py
inputs:
  x0: {dtype: float32, size: [3], values: [1.1780554056167603, 0.10556217283010483, 1.5313398838043213]}
graph: |
  t0 = full([], 2.5)
  t1 = detach(t0)
  t2 = cumsum(t1, -1) as method
  t3 = add.Tensor(x0, t2)
outputs: [t3]
expect:
  - {target: inductor, verdict: compile-error}
