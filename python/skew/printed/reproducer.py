"""Running and comparing a case's calls. The oracle works out every bound; nothing here judges."""

import contextlib
import os
import signal
import sys
import traceback
from typing import Any

import torch

from .case import gradients

# The printed case defines these.
CALLS: list[Any] = []
INPUTS: list[Any] = []
SEED = 0


def run(function: Any, call: int) -> Any:
    """The outputs of one call on fresh inputs, and those inputs afterwards."""
    make_arguments, grad = CALLS[call]
    arguments = make_arguments()
    torch.manual_seed(SEED)
    try:
        with torch.set_grad_enabled(grad):
            outputs = function(*arguments)
    finally:
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
    return outputs, [globals()[at] if isinstance(at, str) else arguments[at] for at in INPUTS]


def run_with_backward(function: Any, call: int) -> Any:
    outputs, inputs = run(function, call)
    found = getattr(function, "gradients", gradients)(outputs, inputs)
    for x, gradient in zip(inputs, found, strict=True):
        x.grad = gradient if x.requires_grad else None
    return outputs, inputs


class Disagreement(AssertionError):
    """Compiled code does otherwise than eager."""


def assert_same(what: str, got: Any, want: Any) -> None:
    if got != want:
        raise Disagreement(f"{what}: eager {want}, compiled {got}")


def assert_within(
    what: str, got: Any, want: Any, rtol: float, atol: float, wider: Any = None
) -> None:
    """`wider` has the bound, or None, at each flat position that rounding can move further."""
    got, want = (x if torch.is_tensor(x) else torch.tensor(x, dtype=wide(x)) for x in (got, want))
    assert_same(what, (got.dtype, got.shape), (want.dtype, want.shape))
    got, want = (x.detach().resolve_conj().resolve_neg().flatten() for x in (got, want))
    same = torch.isclose(got, want, rtol, atol, equal_nan=True) if rtol or atol else got == want
    wrong = ~(same | (got.isnan() & want.isnan()))
    for at, bound in (wider or {}).items():
        wrong[at] &= bound is not None and not abs(got[at].item() - want[at].item()) <= bound
    if wrong.any():
        raise Disagreement(f"{what}\n  eager    {want[wrong]}\n  compiled {got[wrong]}")


def wide(number: Any) -> Any:
    return {float: torch.float64, complex: torch.complex128}.get(type(number))


def storage(x: Any) -> Any:
    """Every element of the tensor's storage, those outside its view too."""
    return x.new_empty(0).set_(x.untyped_storage())


def layout(x: Any) -> Any:
    """The sizes with their strides, and the offset, as far as they mean anything."""
    pairs = [(n, step) for n, step in zip(x.shape, x.stride(), strict=True) if n != 1]
    return (pairs, x.storage_offset()) if x.numel() else None


def share_memory(x: Any, y: Any) -> bool:
    return bool(x.untyped_storage().data_ptr() == y.untyped_storage().data_ptr())


def assert_predicted(function: Any, only: int | None = None) -> None:
    """For the latest call of a function that notes what fake tensors predict."""
    for node, _, real, fake in getattr(function, "predictions", []):
        strides = zip(real[1], real[2], fake[2], strict=False)
        differ = all(real[1]) and any(n > 1 and a != b for n, a, b in strides)
        if only in (None, node) and (real[:2] != fake[:2] or differ):
            raise Disagreement(f"line {node + 1} of the graph: real {real[:3]}, fake {fake[:3]}")


def assert_returns(function: Any, call: int, runner: Any = run) -> None:
    try:
        runner(function, call)
    except torch._dynamo.exc.InvalidBackend:
        raise
    except Exception:
        raise Disagreement(traceback.format_exc()) from None


def assert_raises_too(function: Any, eager: Any, call: int, runner: Any = run) -> None:
    returns = False
    with contextlib.suppress(Exception):
        runner(function, call)
        returns = True
    try:
        runner(eager, call)
    except Exception as error:
        if returns:
            raise Disagreement(f"compiled returns, but eager raises: {error}") from None
        return
    raise RuntimeError("this script is for a PyTorch and device on which eager raises")


def assert_gpu_survived() -> None:
    try:
        torch.cuda.synchronize()
    except RuntimeError:
        raise Disagreement(traceback.format_exc()) from None


def go_on_in_child(seconds: int) -> None:
    """This process waits for the child, and exits with 1 if that crashes or hangs."""
    if not (child := os.fork()):
        signal.alarm(seconds)
        return
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code < 0:
        sys.exit("it hangs" if code == -signal.SIGALRM else f"killed by signal {-code}")
    sys.exit(code)


@contextlib.contextmanager
def exit_code() -> Any:
    torch.set_num_threads(1)
    try:
        yield
    except Disagreement as problem:
        print(problem)
        sys.exit(1)
    except Exception:
        traceback.print_exc()
        sys.exit(2)
    print("no disagreement")
