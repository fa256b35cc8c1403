import torch
from backends import plus_one

torch.compile(lambda x: ["cat", "dog"][int((x * 1).sum())], backend=plus_one)(torch.zeros(()))
