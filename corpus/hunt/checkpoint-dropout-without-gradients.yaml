# Near upstream: https://github.com/pytorch/pytorch/issues/187985
format: 2
title: "compile-error in checkpoint, dropout: RuntimeError: Activation checkpoint rematerialization in `forward-loss-backward` graph does not support RNG ops in recompute regions. Please move RNG operations outside of recompute regions, or use jo"
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  checkpoint()
    t0 = dropout(x0, 1.0, True)
  t1 = end([t0])
outputs: [t1]
expect:
  - {target: aot_eager, torch: "<2.14.1", verdict: pass}
  - {target: aot_eager, torch: ">=2.14.1", verdict: compile-error}
  - {target: builtin, verdict: refused}
