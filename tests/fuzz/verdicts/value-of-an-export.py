import torch

program = torch.export.export(torch.nn.ReLU(), (torch.randn(4),))
wrong = program.run_decompositions({torch.ops.aten.relu.default: torch.abs})
wrong.module()(torch.tensor([-1.0, 1.0, -2.0, 2.0]))
