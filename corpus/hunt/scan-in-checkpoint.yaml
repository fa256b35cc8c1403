format: 2
title: "compile-error in checkpoint, scan: NotImplementedError: There was no rule registered for HigherOrderOperator scan and mode <torch.utils.checkpoint._CachingTorchDispatchMode object at N>.Hint: set <torch.utils.checkpoint._CachingTorchDi"
inputs:
  x0: {dtype: float32, size: [1, 1, 1], fill: zeros}
  x1: {dtype: float32, size: [1, 1], fill: zeros}
graph: |
  checkpoint()
    t0, t1 = scan([x1], [x0])
      t2 = mul.Tensor(t1, t1)
    t3 = end([t2])
  end([])
outputs: []
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: pass}
  - {target: inductor, torch: ">=2.14.1", verdict: compile-error}
