"""What a reproducer's comparisons may need. The oracle works out every bound; none judges here."""

import ctypes
import functools
import os
import signal
import sys
from typing import Any

import torch


def assert_within(got: Any, want: Any, rtol: float, atol: float, wider: Any) -> None:
    """`wider` has the bound, or None, at each flat position that rounding can move further."""
    wide = functools.partial(torch.tensor, dtype=torch.complex128)
    got, want = (x if torch.is_tensor(x) else wide(x) for x in (got, want))
    assert (got.dtype, got.shape) == (want.dtype, want.shape), (got, want)
    got, want = got.detach().flatten(), want.detach().flatten()
    wrong = ~torch.isclose(got, want, rtol, atol, equal_nan=True)
    for at, bound in wider.items():
        wrong[at] &= bound is not None and not abs(got[at].item() - want[at].item()) <= bound
    assert not wrong.any(), f"\n  eager    {want[wrong]}\n  compiled {got[wrong]}"


def storage(x: Any) -> Any:
    """Every element of the tensor's storage, those outside its view too."""
    return x.new_empty(0).set_(x.untyped_storage())


def layout(x: Any) -> Any:
    """The sizes with their strides, and the offset, as far as they mean anything."""
    pairs = [(n, step) for n, step in zip(x.shape, x.stride(), strict=True) if n != 1]
    return (pairs, x.storage_offset()) if x.numel() else None


def assert_predicted(function: Any, only: int | None = None) -> None:
    """For the latest call of a function that notes what fake tensors predict."""
    for node, _, real, fake in getattr(function, "predictions", []):
        strides = zip(real[1], real[2], fake[2], strict=False)
        differ = all(real[1]) and any(n > 1 and a != b for n, a, b in strides)
        is_wrong = only in (None, node) and (real[:2] != fake[:2] or differ)
        assert not is_wrong, f"line {node + 1} of the graph: real {real[:3]}, fake {fake[:3]}"


def fill_fresh_memory() -> None:
    """So that what compiled code leaves unwritten cannot look right by chance."""
    m_perturb = -6
    ctypes.CDLL(None).mallopt(m_perturb, 0xAA)


def go_on_in_child(seconds: int) -> None:
    """This process waits for the child, and exits with 1 if that crashes or hangs."""
    if not (child := os.fork()):
        signal.alarm(seconds)
        return
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code < 0:
        sys.exit("it hangs" if code == -signal.SIGALRM else f"killed by signal {-code}")
    sys.exit(code)
