import torch


def skipping(graph, _):
    return lambda x: (torch.rand(1), graph(x))[1]


torch.compile(lambda x: x + torch.rand_like(x), backend=skipping)(torch.ones(3))
