format: 1
title: identity_arith_output_aliases_input.py
inputs:
  x0: {dtype: float32, size: [6, 2], values: [1.9262604713439941, 1.4735171794891357, 1.5949457883834839, 1.795581340789795, 1.7634844779968262, 1.21370267868042, 1.3066315650939941, 1.0385534763336182, 1.5220290422439575, 1.3207423686981201, 1.607378363609314, 1.5232619047164917]}
graph: |
  t0 = mul.Tensor(x0, 1.0)
outputs: [t0]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: alias}
