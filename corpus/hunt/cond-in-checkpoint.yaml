format: 2
title: "compile-error in checkpoint, cond: NotImplementedError: There was no rule registered for HigherOrderOperator cond and mode <torch.utils.checkpoint._CachingTorchDispatchMode object at N>.Hint: set <torch.utils.checkpoint._CachingTorchDi"
inputs:
  x0: {dtype: bool, size: [], fill: zeros}
graph: |
  checkpoint()
    cond(x0)
    otherwise([])
    end([])
  end([])
outputs: []
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.11", verdict: pass}
  - {target: inductor, torch: ">=2.14.1, <2.15", verdict: compile-error}
