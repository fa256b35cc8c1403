# The backend is off by a few roundings before a jump, where float64 sides with eager.
import torch


def rounds_otherwise(graph, _):
    return lambda x: graph(x * (1 - 2**-22))


torch.compile(lambda x: x.sqrt().floor(), backend=rounds_otherwise)(torch.tensor([1.0, 4.0, 16.0]))
