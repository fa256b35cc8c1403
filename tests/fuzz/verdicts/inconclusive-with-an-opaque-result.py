import torch

torch.compile(lambda x: (x * 2, torch.Generator()), backend="eager")(torch.ones(3))
