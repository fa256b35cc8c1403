import torch
from torch import nn
from torch._inductor.lowering import lowerings

aten = torch.ops.aten
where = lowerings[aten.where.self]
lowerings[aten.where.self] = lambda *operands: lowerings[aten.neg.default](where(*operands))

layers = [nn.Tanh(), nn.Sigmoid(), nn.Softsign()] * 2
layers.insert(3, nn.ReLU())
torch.compile(nn.Sequential(*layers))(torch.randn(4, requires_grad=True)).sum().backward()
