# The backend computes more precisely than eager.
import torch


def precise(graph, _):
    def run(*inputs):
        return [y.half() for y in graph(*[x.double() for x in inputs])]

    return run


def steps(x):
    return x.cos().floor(), (x * 3 + 100) - 100


torch.compile(steps, backend=precise)(torch.linspace(-1, 1, 400).half())
