format: 2
title: "spurious-error in loop, lt, sin, while_loop: AssertionError: Please convert all Tensors to FakeTensors first or instantiate FakeTensorMode with 'allow_non_fake_inputs'. Found in aten.sin.default(tensor([...], size=(N), requires_grad=True))"
inputs:
  x0: {dtype: float32, size: [1, 1], requires_grad: true, fill: zeros, dims: [unbacked]}
  x1: {dtype: float32, size: [1, 1], requires_grad: true, fill: zeros}
graph: |
  t0, t1 = while_loop(0, [x1])
    t2 = lt.Scalar(t0, 0)
  do(t2)
    t3 = sin(x0)
    t4, t5 = loop(size(t3, 0), [t3])
    t6 = end([t5])
  t7 = end([t6])
outputs: []
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.14.1", verdict: refused}
  - {target: inductor, torch: ">=2.14.1", verdict: spurious-error}
