format: 2
title: "spurious-error in float8_mm: RuntimeError: CUDA error: CUBLAS_STATUS_NOT_SUPPORTED when calling cublasLtMatmul with transpose_matN t transpose_matN n m N n N k N matN_ld N matN_ld N result_ld N computeType N scaleType N"
inputs:
  x0: {dtype: bfloat16, size: [16, 16], fill: zeros}
  x1: {dtype: float32, size: [], offset: 1, fill: zeros}
graph: |
  t0 = float8_mm(x0, x0, x1, x1)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
  - {target: builtin, verdict: refused}
