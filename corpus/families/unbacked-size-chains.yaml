format: 1
title: Unbacked sizes that are equal through a chain of checks, and with no bare symbol on a side
# Example inputs must honour u0 + u1 == u2 * u3, and that both equal u4. The last call fails a check.
calls: [{a: 5, b: 7, c: 3, d: 4, e: 12}, {a: 2, b: 4, c: 2, d: 3, e: 6}, {a: 2, b: 4, c: 2, d: 3, e: 7}]
options: {builtin.autotune: true}
inputs:
  grid: {dtype: float32, size: [c, d], dims: [unbacked, unbacked], fill: integers, seed: 1}
  head: {dtype: float32, size: [a], dims: [unbacked], fill: integers, seed: 2}
  tail: {dtype: float32, size: [b], dims: [unbacked], fill: integers, seed: 3}
  weight: {dtype: float32, size: [e], dims: [unbacked], fill: integers, seed: 4}
graph: |
  flat = view(grid, [-1])
  joined = cat([head, tail])
  check(size(flat, 0) == size(joined, 0))
  check(size(flat, 0) == size(weight, 0))
  both = add(joined, flat)
  y = mul(both, weight)
outputs: [y]
