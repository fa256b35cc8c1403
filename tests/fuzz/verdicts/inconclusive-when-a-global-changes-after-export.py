import torch

gain = 2


class Gain(torch.nn.Module):
    def forward(self, x):
        return x * gain


module = torch.export.export(Gain(), (torch.ones(2),)).module()
gain = 3
module(torch.ones(2))
