import torch

double = torch.compile(lambda x: x * 2, backend="eager")
double(torch.ones(3))
torch.vmap(double)(torch.ones(2, 3))
