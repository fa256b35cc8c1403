"""A backend that is wrong on purpose: it computes sin where a graph asks for cos."""

import torch


def sin_for_cos(graph, _):
    for node in graph.graph.nodes:
        if node.target is torch.cos:
            node.target = torch.sin
    graph.recompile()
    return graph.forward
