"""A bug report, for docs/tutorial.md: on PyTorch 2.14.1, the compiled model gives other results."""

import torch


def model(x: torch.Tensor, weight: torch.Tensor, history: torch.Tensor) -> torch.Tensor:
    features = torch.tanh(x @ weight).mean(dim=0)
    history[1:] = history[:-1].clone()
    return torch.softmax(history @ features, dim=0)


x, weight, history = torch.randn(8, 16), torch.randn(16, 12), torch.randn(5, 12)
expected = model(x, weight, history.clone())
actual = torch.compile(model)(x, weight, history.clone())
torch.testing.assert_close(actual, expected)
