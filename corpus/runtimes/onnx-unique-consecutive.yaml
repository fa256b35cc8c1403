format: 1
title: "compile-error in unique_consecutive: ValueError: Required attribute 'to' is not provided. Signature: ''::Cast(input: TN, to: INT = None) -> (TN) where TN=DOUBLE | INTN | UINTN | STRING | BFLOATN | UINTN | UINTN | INTN | BOOL | FLOATN | F"
inputs:
  x0: {dtype: int64, size: [1, 1], fill: zeros}
graph: |
  t0 = unique_consecutive(x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: compile-error}
