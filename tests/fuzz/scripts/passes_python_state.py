# Each call changes Python objects, an attribute and the random state. None may happen twice.
import random

import torch


class Cache(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.keys, self.steps = torch.zeros(0), []

    def forward(self, x):
        self.steps.append(1)
        self.keys = torch.cat([self.keys, x * random.random()])
        return self.keys.sum() * len(self.steps), torch.rand(2)


cache = Cache()
fast = torch.compile(cache, backend="eager")
for _ in range(2):
    fast(torch.randn(2))
if len(cache.steps) != 2 or len(fast.keys) != 4:
    raise RuntimeError("a call was made twice")
