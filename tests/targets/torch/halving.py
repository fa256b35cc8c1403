"""The adapter of a target that only the tests have. Its compiler halves whatever it negates."""

import torch


def halve_negations(graph, _):
    for node in graph.graph.nodes:
        if node.target is torch.neg:
            node.target, node.args = torch.mul, (*node.args, -0.5)
    graph.recompile()
    return graph


def halving(program, **settings):
    return torch.compile(program, backend=halve_negations, **settings)
