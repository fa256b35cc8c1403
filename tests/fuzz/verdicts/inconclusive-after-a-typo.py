import torch

torch.compile(lambda x: x * 2, backend="eager")(torch.ones(3))
torch.compile(lambda x: x * 3, backend="eager")(torch.oness(3))
