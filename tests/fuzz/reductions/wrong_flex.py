import torch
from torch._inductor.lowering import lowerings
from torch.nn.attention.flex_attention import create_block_mask, flex_attention

kernel = lowerings[torch.ops.higher_order.flex_attention]
lowerings[torch.ops.higher_order.flex_attention] = lambda q, k, v, score, mask, scale, *rest: (
    kernel(q, k, v, score, mask, scale * 1.5, *rest)
)

causal = create_block_mask(lambda b, h, i, j: i >= j, None, None, 8, 8, device="cpu")


def attend(q, k):
    return flex_attention(q, k, k, lambda s, b, h, i, j: s + (j - i), causal).relu()


torch.compile(attend)(torch.randn(1, 2, 8, 16), torch.randn(1, 2, 8, 16))
