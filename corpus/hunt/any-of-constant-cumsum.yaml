format: 1
title: "compile-error in any, cumsum, ones: C++ compile error: ‘struct at::vec::CPU_CAPABILITY::Vectorized<bool>’ has no member named ‘cast’"
graph: |
  t0 = ones([16, 16], dtype=int32)
  t1 = cumsum(t0, 0)
  t2 = any.dim(t1, 1)
outputs: [t2]
expect:
  - {target: inductor, torch: "<2.16.0", verdict: compile-error}
  - {target: inductor, torch: ">=2.16.0", verdict: pass}
