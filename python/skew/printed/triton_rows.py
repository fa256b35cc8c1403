"""A program for each row, in a grid of two dimensions. It loops, and stores in a callee."""

from typing import Any

import triton
import triton.language as tl


@triton.jit
def store_row(row, values, length, stride, BLOCK: tl.constexpr):
    for start in range(0, length, BLOCK):
        i = start + tl.arange(0, BLOCK)
        tl.store(row + i * stride, tl.load(values + i, mask=i < length), mask=i < length)


@triton.jit
def store_kernel(target, values, n1, n2, n3, s0, s1, s2, s3, BLOCK: tl.constexpr):
    i, j = tl.program_id(1), tl.program_id(0)
    row = target + i * s0 + j // n2 * s1 + j % n2 * s2
    store_row(row, values + (i * n1 * n2 + j) * n3, n3, s3, BLOCK)


def triton_store(target: Any, values: Any, sizes: Any, strides: Any) -> None:
    store_kernel[(sizes[1] * sizes[2], sizes[0])](target, values, *sizes[1:], *strides, BLOCK=32)
