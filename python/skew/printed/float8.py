"""A case's `float8_mm`; the twin of graph/torch/float8.cpp."""

from typing import Any

import torch


def has_float8_kernel(x: Any, w: Any, x_scale: Any, w_scale: Any, bias: Any) -> bool:
    if not x.dim() == w.dim() == 2 or x.dtype not in (torch.bfloat16, torch.float16):
        return False
    if x.is_cuda and torch.cuda.get_device_capability() < (8, 9):
        return False
    (m, k), (n, same) = x.shape, w.shape
    scales = (x_scale.shape, w_scale.shape)
    by_row = x.is_cuda and x.dtype == torch.bfloat16 and scales == ((m, 1), (1, n))
    return bool(
        (by_row or scales == ((), ()))
        and (m > 0 and n > 0 and k > 0 and k == same and k % 16 == 0 and n % 16 == 0)
        and x_scale.dtype == w_scale.dtype == torch.float32
        and (bias is None or (bias.dtype == x.dtype and bias.shape == (n,)))
    )


def float8_mm(x: Any, w: Any, x_scale: Any, w_scale: Any, bias: Any = None) -> Any:
    """The kernel wants memory that is dense and aligned."""
    x_scale, w_scale, bias = (
        t if t is None else t.detach().clone(memory_format=torch.contiguous_format)
        for t in (x_scale, w_scale, bias)
    )
    x8, w8 = (t.detach().clamp(-448, 448).to(torch.float8_e4m3fn).contiguous() for t in (x, w))
    if has_float8_kernel(x, w, x_scale, w_scale, bias):
        return torch._scaled_mm(x8, w8.t(), x_scale, w_scale, bias, out_dtype=x.dtype)
    wide = torch.float64 if x.dtype == torch.float64 else torch.float32
    scaled = x8.to(wide).mm(w8.to(wide).t()) * x_scale * w_scale
    return (scaled if bias is None else scaled + bias).to(x.dtype)
