# The backend rounds an interpolation's positions otherwise, which shows far along the axis.
import torch


def rounds_otherwise(graph, _):
    return lambda x: graph(x + 2**-15 * (x.roll(1) - x) * (torch.arange(257) // 2 == 64))


def stretch(x):
    return torch.nn.functional.interpolate(x, scale_factor=1.5, mode="linear")


torch.compile(stretch, backend=rounds_otherwise)(torch.arange(257.0).view(1, 1, -1) % 2 * 12 - 2)
