format: 2
title: "spurious-error in an empty graph (with export): ValueError: not enough values to unpack (expected N, got N)"
calls:
  - {with: {export: true}}
graph: ""
outputs: []
expect:
  - {target: builtin, verdict: refused}
  - {target: inductor, torch: "<2.16.0", verdict: spurious-error}
  - {target: inductor, torch: ">=2.16.0", verdict: refused}
