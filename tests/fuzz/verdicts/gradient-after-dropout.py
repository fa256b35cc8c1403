import torch
from backends import doubled_gradient

model = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Dropout(0.5), torch.nn.Tanh())
torch.compile(lambda x: model(x), backend=doubled_gradient)(torch.randn(3, 4)).sum().backward()
