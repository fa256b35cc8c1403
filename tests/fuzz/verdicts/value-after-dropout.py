import torch
from backends import plus_one

weight = torch.randn(16, 4)
block = torch.compile(lambda x: (torch.dropout(x, 0.1, True) @ weight).tanh(), backend=plus_one)
block(torch.randn(8, 16))
