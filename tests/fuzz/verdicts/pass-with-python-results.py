import collections
import dataclasses
import enum

import torch

Pair = collections.namedtuple("Pair", "first second")
Mood = enum.Enum("Mood", "UP DOWN")


@dataclasses.dataclass
class Result:
    total: torch.Tensor
    label: str


seen = {"calls": 0, "graphs": []}


def recording(graph, _):
    seen["graphs"].append(len(graph.graph.nodes))
    return graph.forward


def describe(x):
    seen["calls"] += 1
    seen["last"] = x.shape, 0.5
    return Pair(Result(x.sum(), "sum"), None), {"b": x.dtype, "a": {1, 2}}, Mood.UP, range(3)


for size in (2, 3):
    torch.compile(describe, backend=recording)(torch.ones(size))
