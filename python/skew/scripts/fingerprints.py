"""Tells whether a tensor's memory has changed, at the speed of reading it where it is."""

import torch

from ..observe import bytes_of

# In words. It is odd, so that a change to the top bit of each does not cancel.
_ROW = 4093
_FEWEST_BYTES = 1 << 18


def fingerprint(tensor: torch.Tensor) -> int:
    """Large memory counts by the sums of its rows and of its columns."""
    storage = tensor.untyped_storage()
    if storage.nbytes() < _FEWEST_BYTES or storage.data_ptr() % 8:
        return hash(bytes_of(storage))
    memory = torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(storage)
    end = len(memory) - len(memory) % (8 * _ROW)
    words = memory[:end].view(torch.int64).view(-1, _ROW)
    parts = (words.sum(0).view(torch.uint8), words.sum(1).view(torch.uint8), memory[end:])
    return hash(bytes_of(torch.cat(parts).untyped_storage()))
