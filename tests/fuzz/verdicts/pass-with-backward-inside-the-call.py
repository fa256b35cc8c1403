import torch

weight = torch.ones(3, requires_grad=True)


@torch.compile(backend="aot_eager")
def step(x):
    loss = (x * weight).sin().sum()
    loss.backward()
    return loss.detach()


step(torch.arange(3.0))
