"""A model for `skew reduce`: a 12-layer encoder, with a backend that breaks one operator."""

import math
from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import nn

WIDTH, HEADS, LAYERS = 64, 4, 12


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        batch, length, _ = x.shape
        normed = self.first_norm(x)
        q, k, v = (
            project(normed).view(batch, length, HEADS, -1).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        weights = (q @ k.transpose(-2, -1) / math.sqrt(WIDTH // HEADS)).softmax(-1)
        x = x + self.out((weights @ v).transpose(1, 2).contiguous().view(batch, length, WIDTH))
        return torch.add(x, self.down(F.gelu(self.up(self.second_norm(x)))))


def backend(graph: torch.fx.GraphModule, _: Sequence[object]) -> Callable[..., object]:
    for node in graph.graph.nodes:
        if node.target is F.gelu:
            node.target = F.relu
    graph.recompile()
    return graph


if __name__ == "__main__":
    layers = [Layer() for _ in range(LAYERS)]
    model = nn.Sequential(*layers, nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 10)).eval()
    with torch.no_grad():
        torch.compile(model, backend=backend)(torch.randn(2, 16, WIDTH))
