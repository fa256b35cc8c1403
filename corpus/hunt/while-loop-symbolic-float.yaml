format: 2
title: "spurious-error in batch_norm, while_loop: AssertionError: (FakeTensor(..., size=(), dtype=torch.bool), N) can only be of (<class 'torch.Tensor'>, <class 'int'>, <class 'torch.SymInt'>) but got (<class 'torch._subclasses.fake_tensor.FakeTensor"
dims: dynamic
calls:
  - {s0: 0.5}
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
  x1: {dtype: bool, size: [], fill: zeros}
graph: |
  t0 = batch_norm(x0, None, None, None, None, True, s0, 1.0, True)
  t1, t2 = while_loop(0, [t0])
  do(x1)
    t3 = batch_norm(t2, None, None, None, None, True, s0, 1.0, True)
  t4 = end([t3])
outputs: []
expect:
  - {target: builtin, verdict: pass}
  - {target: inductor, verdict: spurious-error}
