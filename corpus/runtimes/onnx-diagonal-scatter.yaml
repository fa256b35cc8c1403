format: 1
title: "compile-error in diagonal_scatter: AssertionError: aot_autograd expected to have an entirely functional graph, but found %copy_to : [num_users=N] = call_function[target=torch.ops.prims.copy_to.default](args = (%diagonal, %argN_N), kwar"
inputs:
  x0: {dtype: float32, size: [1, 1], fill: zeros}
  x1: {dtype: float32, size: [1, 1, 1], fill: zeros}
graph: |
  t0 = diagonal_scatter(x1, x0)
outputs: [t0]
expect:
  - {target: onnxruntime, verdict: compile-error}
