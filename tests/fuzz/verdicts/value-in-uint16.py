import torch
from backends import plus_one

torch.compile(lambda x: x.to(torch.uint16), backend=plus_one)(torch.ones(3))
