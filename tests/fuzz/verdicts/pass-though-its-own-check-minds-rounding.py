import torch
from backends import last_bit_off

x = torch.randn(8)
assert torch.equal(torch.compile(lambda x: x.exp(), backend=last_bit_off)(x), x.exp())
