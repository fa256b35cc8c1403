# A model with its own wrong backend, a large input, and sizes and a number that vary.
import torch
from torch import nn

BROKEN = {torch.cos: torch.sin}


def swapping(graph, _):
    for node in graph.graph.nodes:
        if len(graph.graph.find_nodes(op="placeholder")) > 4:
            node.target = BROKEN.get(node.target, node.target)
    graph.recompile()
    return graph.forward


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(40, 8)

    def forward(self, x, gain):
        hidden = self.first(x).view(x.size(0) * 2, 4) * (gain + 1)
        return torch.cos(hidden).sum(-1)


def main():
    net = torch.compile(Net(), backend=swapping)
    for rows, gain in ((2, 1), (3, 2)):
        net(torch.randn(rows, 40), gain)


main()
