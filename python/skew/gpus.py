"""Keeps a process that forks away from the GPUs."""

import os

import torch


def hide_gpus() -> None:
    """A forked copy could neither use a GPU that has been started, nor be rid of it.

    Autograd starts a thread for each device that it counts in its first pass, and cannot be forked
    after that. Where CUDA finds no GPU, the first fake tensor makes one up, so the pass comes now.
    """
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    torch.ones((), requires_grad=True).neg().backward()  # type: ignore[no-untyped-call]
