import torch
from backends import plus_one

torch.compile(lambda x: x.to(torch.float8_e4m3fn), backend=plus_one)(torch.ones(3))
