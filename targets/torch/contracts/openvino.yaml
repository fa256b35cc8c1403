format: 1
through: export
promises: []
# Its CPU device computes float64 in float32, and int64 in int32.
dtypes: [float32, float16, int64, int32, bool]
integer_bits: 32
lacks: [nan, number_outputs]
declines_with:
  - OpConversionFailure  # The front end has no translation, or one that turns the arguments down.
  - "RuntimeError: /requires_"  # A node that the front end has added to turn other sizes down.
  - "RuntimeError: CPU plug-in doesn't support"
  - "RuntimeError: Unsupported operation of type"
