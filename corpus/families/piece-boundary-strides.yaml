format: 1
title: A padded matmul's strides, an unbacked size and a deferred check all cross piece boundaries
# Each piece is compiled by itself, so what one decides has to reach the next:
#  - 13 columns invite padding to 16, after which `hidden` has strides (16, 1) and not (13, 1);
#  - flattening `tokens` must not guard on its unbacked number of rows;
#  - the first check stands in a piece that has no other use for `limit`.
# The last call fails the last check.
calls: [{rows: 6, kept: 4}, {rows: 9, kept: 2}, {rows: 2, kept: 2}, {rows: 3, kept: 5}]
inputs:
  tokens: {dtype: float32, size: [rows, 8], dims: [unbacked, static], fill: integers, seed: 1}
  up: {dtype: float32, size: [8, 13], fill: integers, range: [-2, 2], seed: 2}
  down: {dtype: float32, size: [13, 4], fill: integers, range: [-2, 2], seed: 3}
  wanted: {dtype: int64, size: [1], fill: integers, range: [kept, kept]}
  most: {dtype: int64, size: [1], values: [16]}
graph: |
  flat = view(tokens, [-1])
  hidden = mm(tokens, up)
  limit = item(most)
  boundary()

  check(limit > 0)
  active = relu(hidden)
  logits = mm(active, down)
  doubled = mul(flat, 2)
  boundary()

  count = item(wanted)
  check(count >= 0)
  check(count <= size(logits, 0))
  total = sum(logits, [0])
  slots = ones([count, 4])
  y = mul(slots, total)
outputs: [y, doubled]
expect:
  # Dynamo 2.10 loses an unbacked size at a graph break: PendingUnbackedSymbolNotFound.
  - {target: inductor, torch: "<=2.10", verdict: compile-error}
