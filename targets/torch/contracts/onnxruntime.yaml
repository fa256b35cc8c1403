format: 1
through: export
promises: []
# Its CPU provider has few kernels for float64 and narrower integers, and hands no bfloat16 to NumPy.
dtypes: [float32, float16, int64, int32, bool]
# ONNX leaves open what most operators make of NaN.
lacks: [nan, number_outputs]
declines_with:
  - DispatchError  # The exporter has no translation.
  - "KeyError: .user_kernel"  # Nor for a custom operator that writes.
  - NotImplemented  # The provider has no kernel.
  - "RuntimeException: data type is not supported with"  # Some kernels say so only as they run.
  - "InvalidGraph: Type Error: Type 'tensor("  # The ONNX operator lacks the dtype.
  - "AssertionError: onnxscript.function_libs"  # A translation asserts what it was not made for.
  - "AssertionError: torch.onnx._internal.exporter._torchlib"
