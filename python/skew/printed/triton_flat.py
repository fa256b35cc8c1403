"""One dimension of programs, in a grid of fixed blocks."""

from typing import Any

import triton
import triton.language as tl


@triton.jit
def store_kernel(target, values, count, n1, n2, n3, s0, s1, s2, s3, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    at = i // (n1 * n2 * n3) * s0 + i // (n2 * n3) % n1 * s1 + i // n3 % n2 * s2 + i % n3 * s3
    tl.store(target + at, tl.load(values + i, mask=i < count), mask=i < count)


def triton_store(target: Any, values: Any, sizes: Any, strides: Any) -> None:
    count = target.numel()
    store_kernel[((count + 127) // 128,)](target, values, count, *sizes[1:], *strides, 128)
