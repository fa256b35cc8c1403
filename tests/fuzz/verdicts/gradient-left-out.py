# The call makes its own backward pass, and compiled it leaves no gradient.
import torch


def detaching(graph, _):
    return lambda *inputs: graph(*[x.detach().requires_grad_() for x in inputs])


weight = torch.ones(3, requires_grad=True)
torch.compile(lambda: (weight * 2).sum().backward(), backend=detaching)()
