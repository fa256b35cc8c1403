# The forward pass is right, and the gradient is doubled.
import torch


def doubled_gradient(graph, _):
    return lambda *inputs: [2 * y - y.detach() for y in graph(*inputs)]


layer = torch.nn.Linear(3, 2)
torch.compile(lambda x: layer(x).tanh(), backend=doubled_gradient)(
    torch.randn(4, 3)
).sum().backward()
