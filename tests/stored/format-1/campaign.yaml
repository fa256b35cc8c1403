format: 1
title: Two planted faults
targets: [builtin]
seed: 1
budget:
  cases: 100
history: history
fail_on: medium
