# Near upstream: https://github.com/pytorch/pytorch/issues/197893
format: 1
title: alias in pow
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = to.dtype(t0, float64)
  t2 = to.dtype(t1, float32)
  t3 = pow.Tensor_Scalar(t2, 1)
outputs: [t2, t3]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: alias}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
