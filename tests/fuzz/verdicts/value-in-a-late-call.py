import itertools

import torch


def stale(graph, _):
    calls = itertools.count()
    return lambda x: [y + (next(calls) > 10) for y in graph(x)]


double = torch.compile(lambda x: x * 2, backend=stale)
for _ in range(12):
    double(torch.ones(3))
