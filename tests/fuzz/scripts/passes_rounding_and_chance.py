# The backend computes more precisely than eager, and draws other random numbers.
import torch


def precise(graph, _):
    def run(*inputs):
        torch.rand(1)
        return [y.half() for y in graph(*[x.double() for x in inputs])]

    return run


def steps(x):
    return x.cos().floor(), (x * 3 + 100) - 100, torch.nn.functional.dropout(x, 0.1)


torch.compile(steps, backend=precise)(torch.linspace(-1, 1, 400).half())
