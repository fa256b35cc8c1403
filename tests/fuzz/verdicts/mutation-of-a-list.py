import torch
from backends import plus_one

log = []


def step(x):
    log.append("large" if x * 1 > 0 else "small")


torch.compile(step, backend=plus_one)(torch.zeros(()))
