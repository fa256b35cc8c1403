"""A case's `flex_attention`. graph/run/flex_attention.cpp is the twin of its eager side.

PyTorch's own goes through Dynamo even in eager mode, and picks its result's layout.
"""

from typing import Any

import torch
import torch.nn.attention.flex_attention


def flex_attention(q: Any, k: Any, v: Any, scale: Any, score: Any, mask: Any = None) -> Any:
    sizes, group = (*q.shape[:3], k.shape[2]), q.shape[1] // k.shape[1]
    if torch.compiler.is_compiling():
        flex: Any = torch.nn.attention.flex_attention
        blocks = mask and flex.create_block_mask(mask, *sizes, device=q.device)
        result = flex.flex_attention(q, k, v, score, blocks, scale, enable_gqa=bool(group > 1))
        return result.clone(memory_format=torch.contiguous_format)
    k, v = k.repeat_interleave(group, 1), v.repeat_interleave(group, 1)
    scores = q.float() @ k.float().mT * (q.shape[3] ** -0.5 if scale is None else scale)
    rows = [torch.arange(n, dtype=torch.int32, device=q.device) for n in sizes]
    indices = torch.meshgrid(*rows, indexing="ij")
    scores = score(scores, *indices)
    scores = scores.masked_fill(~mask(*indices), -torch.inf) if mask else scores
    return torch._safe_softmax(scores, -1).type_as(v) @ v
