"""A case's `user_kernel` on a GPU.

The kernel only stores, so that the values are eager's for every dtype. Triton has no complex
numbers, and its kernels take no lists. It gives annotations a meaning of its own, and Inductor
copies the kernel's source without its imports, so only the constant has one.
"""

from typing import Any

import torch
import triton
import triton.language as tl


@triton.jit
def triton_store(target, values, count, n1, n2, n3, s0, s1, s2, s3, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    at = i // (n1 * n2 * n3) * s0 + i // (n2 * n3) % n1 * s1 + i // n3 % n2 * s2 + i % n3 * s3
    tl.store(target + at, tl.load(values + i, mask=i < count), mask=i < count)


def user_kernel(target: Any, source: Any = None, value: Any = 1) -> None:
    values = torch.empty(target.shape, dtype=target.dtype, device=target.device)
    values = values.fill_(value) if source is None else values.copy_(source + value)
    if target.dtype.is_complex or target.dim() > 4:
        target.copy_(values)
        return
    count, missing = target.numel(), 4 - target.dim()
    _, n1, n2, n3 = [1] * missing + list(target.shape)
    s0, s1, s2, s3 = [0] * missing + list(target.stride())
    triton_store[((count + 127) // 128,)](target, values, count, n1, n2, n3, s0, s1, s2, s3, 128)
