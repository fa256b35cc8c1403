# skew fuzz examples/nightly.yaml
# Each key is a flag of `skew fuzz`, and a flag overrides it. Paths are relative to this file.
format: 1
title: Inductor, nightly

# Each target on each device with each profile gets an equal share of the budget.
targets: [inductor]
devices: [cpu]
profiles: [default, mutation, autograd, unbacked]
# python: ~/venvs/nightly/bin/python

# Steer by the compiler's coverage, which the history carries from night to night.
# engine: coverage

budget:
  time: 5h

limits:
  timeout: 2m
  max_memory: 6GB
  max_disk: 2GB

# What earlier nights found is kept here. Only new and regressed findings give exit code 1.
history: ../skew-out/history
fail_on: medium

known:
  - signature: "layout-assert | inductor | generated code | unexpected size or stride of torch.ops.aten._fft_r2c.default"
    note: Wrong strides are predicted for FFTs; seen on 2.10 and 2.11
    link: https://github.com/pytorch/pytorch/issues/106623
