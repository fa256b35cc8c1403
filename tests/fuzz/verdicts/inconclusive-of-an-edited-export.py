import torch

module = torch.export.export(torch.nn.ReLU(), (torch.randn(4),)).module()
for node in module.graph.find_nodes(op="call_function", target=torch.ops.aten.relu.default):
    node.target = torch.ops.aten.abs.default
module.recompile()
module(torch.randn(4))
