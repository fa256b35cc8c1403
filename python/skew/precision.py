"""PyTorch's switches for coarser arithmetic. graph/case/precision.h has the options for them."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch

_backends: Any = torch.backends


@dataclass(frozen=True)
class Switch:
    read: Callable[[], Any]
    write: Callable[[Any], object]


Positions = dict[Switch, Any]


def _attribute(owner: Any, name: str) -> Switch:
    return Switch(lambda: getattr(owner, name), lambda value: setattr(owner, name, value))


# The first two also move some of the later ones.
_SWITCHES = (
    Switch(torch.get_float32_matmul_precision, torch.set_float32_matmul_precision),
    _attribute(_backends.cudnn, "allow_tf32"),
    _attribute(_backends.cuda.matmul, "fp32_precision"),
    _attribute(_backends.mkldnn.matmul, "fp32_precision"),
    _attribute(_backends.mkldnn.conv, "fp32_precision"),
    _attribute(_backends.mkldnn.rnn, "fp32_precision"),
    _attribute(_backends.cuda.matmul, "allow_fp16_reduced_precision_reduction"),
    _attribute(_backends.cuda.matmul, "allow_bf16_reduced_precision_reduction"),
    _attribute(_backends.cuda.matmul, "allow_fp16_accumulation"),
    Switch(
        _backends.cuda.fp16_bf16_reduction_math_sdp_allowed,
        _backends.cuda.allow_fp16_bf16_reduction_math_sdp,
    ),
)


def positions() -> Positions:
    found = {}
    for switch in _SWITCHES:
        # An older switch cannot be read once a backend's code has set a newer one against it.
        with contextlib.suppress(RuntimeError):
            found[switch] = switch.read()
    return found


def _move_to(wanted: Positions) -> None:
    for switch, position in wanted.items():
        if positions().get(switch) != position:
            switch.write(position)


@contextlib.contextmanager
def switched_to(wanted: Positions) -> Iterator[None]:
    """They belong to the process, where cases take turns and scripts start. So they go back."""
    before = positions()
    if wanted != before:
        _move_to(wanted)
    try:
        yield
    finally:
        if positions() != before:
            _move_to(before)


def as_options(on_gpu: bool) -> dict[str, str | bool]:
    """What a case on that device needs to allow as much as this process does now."""

    def level(*owners: Any) -> str | bool:
        formats = {owner.fp32_precision for owner in owners}
        return "medium" if "bf16" in formats else "high" if "tf32" in formats else False

    matmul = _backends.cuda.matmul
    layers = _backends.cudnn if on_gpu else _backends.mkldnn
    options = {
        "matmul": level(matmul if on_gpu else _backends.mkldnn.matmul),
        "convolution": level(layers.conv, layers.rnn),
        "half_attention": _backends.cuda.fp16_bf16_reduction_math_sdp_allowed(),
    }
    if on_gpu:
        options["half_accumulation"] = matmul.allow_fp16_accumulation
        options["half_reductions"] = (
            matmul.allow_fp16_reduced_precision_reduction
            or matmul.allow_bf16_reduced_precision_reduction
        )
    return {f"precision.{name}": value for name, value in options.items() if value}
