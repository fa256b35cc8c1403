# The backend is off by one rounding before a jump, where float64 sides with eager.
import torch


def rounds_otherwise(graph, _):
    return lambda x: graph(x.nextafter(torch.zeros(())))


torch.compile(lambda x: x.sqrt().floor(), backend=rounds_otherwise)(torch.tensor([1.0, 4.0, 16.0]))
