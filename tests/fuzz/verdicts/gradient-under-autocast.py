# The backward pass is wrong only outside autocast, which is where the script makes it.
import torch


def backend(graph, _):
    def run(*inputs):
        (y,) = graph(*inputs)
        y.register_hook(lambda grad: grad * (1 if torch.is_autocast_enabled("cpu") else 2))
        return (y,)

    return run


with torch.autocast("cpu"):
    y = torch.compile(lambda x: x.sin(), backend=backend)(torch.randn(4, requires_grad=True))
y.sum().backward()
