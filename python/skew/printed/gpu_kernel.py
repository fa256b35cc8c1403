"""A case's `user_kernel` on a GPU. Each `triton_` file beside this has a `triton_store` for it.

Their kernels only store, so that the values are eager's for every dtype. Triton has no complex
numbers, and its kernels take no lists. It gives annotations a meaning of its own, and Inductor
copies a kernel's source without its imports, so only the constants have one.
"""

from typing import Any

import torch

from .triton_flat import triton_store


def user_kernel(target: Any, source: Any = None, value: Any = 1) -> None:
    values = torch.empty(target.shape, dtype=target.dtype, device=target.device)
    values = values.fill_(value) if source is None else values.copy_(source + value)
    if target.dtype.is_complex or target.dim() > 4:
        target.copy_(values)
        return
    missing = 4 - target.dim()
    sizes, strides = [1] * missing + list(target.shape), [0] * missing + list(target.stride())
    triton_store(target, values, sizes, strides)
