"""A case's `user_kernel` on the CPU."""

import torch


@torch.library.custom_op(f"skew_{__name__.replace('.', '_')}::user_kernel", mutates_args=["target"])
def user_kernel(
    target: torch.Tensor, source: torch.Tensor | None = None, value: int | float | bool = 1
) -> None:
    if source is None:
        target.fill_(value)
    else:
        target.copy_(source + value)
