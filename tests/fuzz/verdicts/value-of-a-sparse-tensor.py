import torch
from backends import plus_one

torch.compile(lambda x: (x * 2).to_sparse(), backend=plus_one)(torch.eye(3))
