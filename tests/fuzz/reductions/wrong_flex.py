import torch
from torch.nn.attention.flex_attention import create_block_mask, flex_attention

causal = create_block_mask(lambda b, h, i, j: i >= j, None, None, 8, 8, device="cpu")


def misscaling(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is torch.ops.higher_order.flex_attention:
            node.update_arg(5, node.args[5] * 1.5)
    graph.recompile()
    return graph


def attend(q, k):
    return flex_attention(q, k, k, lambda s, b, h, i, j: s + (j - i), causal).relu()


torch.compile(attend, backend=misscaling)(torch.randn(1, 2, 8, 16), torch.randn(1, 2, 8, 16))
