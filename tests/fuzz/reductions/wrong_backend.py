import torch
from torch import nn


def backend(graph, _):
    for node in graph.graph.nodes:
        if node.target is torch.erf:
            node.target = torch.tanh
    graph.recompile()
    return graph.forward


class Gate(nn.Module):
    def forward(self, x):
        x[:, 0] = 1
        low, high = x.chunk(2, dim=1)
        return torch.cat([low.T.T * torch.erf(high), high], dim=1)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.wide = nn.Linear(8, 8)
        self.gate = Gate()

    def forward(self, x):
        return x + self.gate(self.wide(x))


model = nn.Sequential(nn.Linear(4, 8), Block(), Block(), Block())
with torch.no_grad():
    torch.compile(model, backend=backend)(torch.randn(5, 4))
