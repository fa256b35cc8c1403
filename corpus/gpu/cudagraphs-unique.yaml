format: 1
title: "spurious-error in _unique2: RuntimeError: These storage data ptrs are not allocated in pool (N) but should be: {N}. This could be a bug in inductor aliasing tracking or in a custom op's meta function. Please file an issue."
options: {inductor.triton.cudagraphs: true}
inputs:
  x0: {dtype: float32, size: [], fill: zeros}
graph: |
  t0 = _unique2(x0)
outputs: [t0]
expect:
  - {target: inductor, device: cuda, torch: ">=2.11, <2.12", verdict: spurious-error}
