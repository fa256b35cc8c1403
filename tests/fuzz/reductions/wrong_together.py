import torch


def backend(graph, _):
    for node in graph.graph.nodes:
        if node.target == "cos" and node.args[0].target == "exp":
            node.target = "sin"
    graph.recompile()
    return graph.forward


def chain(x):
    for _ in range(6):
        x = (x + 1).sin()
    x = x.exp().cos()
    for _ in range(3):
        x = (x + 1).sin()
    return x


torch.compile(chain, backend=backend)(torch.randn(6))
