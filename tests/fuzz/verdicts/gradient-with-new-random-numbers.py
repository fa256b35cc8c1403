import torch


def redrawing(graph, _):
    def run(*inputs):
        torch.rand(1)
        (y,) = graph(*inputs)
        y.register_hook(lambda grad: grad * (torch.rand_like(grad) > 0.5))
        return (y,)

    return run


x = torch.ones(16, requires_grad=True)
torch.compile(lambda x: torch.dropout(x, 0.5, True), backend=redrawing)(x).sum().backward()
