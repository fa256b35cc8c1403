import torch

log = []


def step(x):
    if not torch.compiler.is_compiling():
        log.append("eager")
    return x * 2


torch.compile(step, backend="eager")(torch.ones(3))
