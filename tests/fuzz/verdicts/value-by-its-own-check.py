# Only the script looks at the second derivative.
import torch


class Square(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return x * x

    @staticmethod
    def backward(context, grad):
        return 2 * grad * context.saved_tensors[0].detach()


x = torch.ones(3, requires_grad=True)
square = torch.compile(lambda x: x * x, backend=lambda *_: lambda x: (Square.apply(x),))
(slope,) = torch.autograd.grad(square(x).sum(), x, create_graph=True)
assert slope.requires_grad
