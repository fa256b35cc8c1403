format: 1
title: "compile-error in angle, mul: Fail: [ONNXRuntimeError] : N : FAIL : Type Error: Type parameter (T) of Optype (Mul) bound to different types (tensor(intN) and tensor(float) in node (node_mul_N)."
inputs:
  x0: {dtype: int64, size: [], fill: zeros}
graph: |
  t0 = mul.Tensor(x0, x0)
  t1 = angle(t0)
  t2 = mul.Tensor(t1, -1.0)
outputs: [t2]
expect:
  - {target: onnxruntime, verdict: compile-error}
