"""Any Python value as what the oracle compares: numbers, and a text for all that is no number."""

import enum
import hashlib
import types
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.autograd import forward_ad

from .. import compat
from ..observe import Json, bytes_of
from .reachable import (
    CODE,
    SEQUENCES,
    Named,
    closure_of,
    data_parts,
    entries_of,
    has_attributes,
    is_library,
    is_plain,
    items_of,
)

_LONGEST_TEXT = 400
_NUMBERS = (bool, int, float, complex)
_NAMED_BY_TORCH = (torch.dtype, torch.device, torch.layout, torch.memory_format, torch.finfo)


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def _is_array(value: Any) -> bool:
    return type(value).__module__ == "numpy" and hasattr(value, "dtype")


def _widened(tensor: torch.Tensor) -> torch.Tensor:
    """In a dtype that skew knows. What has no arithmetic stands for its bits."""
    if tensor.is_complex():
        return tensor.to(torch.complex64)
    if tensor.dtype in (torch.uint16, torch.uint32, torch.uint64):
        return tensor.to(torch.int64)
    if str(tensor.dtype).startswith("torch.float8"):
        return tensor.to(torch.float32)
    return tensor.contiguous().view(-1).view(torch.uint8)


def _plain_parts(name: str, tensor: torch.Tensor) -> Iterator[Named]:
    """Plain tensors that hold all of its values. Raises if there are none."""
    if is_plain(tensor):
        yield name, tensor.detach().contiguous()
    elif tensor.is_meta or torch.nn.parameter.is_lazy(tensor):
        return
    elif tensor.is_nested:
        for index, part in enumerate(tensor.detach().unbind()):
            yield from _plain_parts(f"{name}[{index}]", part)
    elif type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        inner = [(key, x) for key, x in sorted(vars(tensor).items()) if isinstance(x, torch.Tensor)]
        if not inner:
            raise TypeError("it wraps no tensor")
        for key, part in inner:
            yield from _plain_parts(f"{name}.{key}", part)
    elif tensor.is_quantized:
        yield name, tensor.dequantize().contiguous()
    elif tensor.layout != torch.strided:
        yield from _plain_parts(name, tensor.detach().to_dense())
    elif is_plain(wide := _widened(tensor.detach())):
        yield name, wide.contiguous()
    else:
        raise TypeError(f"it is on {tensor.device}")


def _tensor_text(tensor: torch.Tensor) -> str:
    kind = "Tensor" if isinstance(tensor, torch.nn.Parameter) else type(tensor).__name__
    if is_plain(tensor) or torch.nn.parameter.is_lazy(tensor):
        return f"a {kind} on {tensor.device}"
    size = "" if tensor.is_nested else f" of size {list(tensor.shape)}"
    grad = ", which requires grad" if tensor.requires_grad else ""
    return f"a {kind}{size}, {tensor.dtype}, {tensor.layout}, on {tensor.device}{grad}"


def _whole_text(value: Any) -> str | None:
    kind = type(value).__name__
    if isinstance(value, torch.Tensor):
        return _tensor_text(value)
    if _is_array(value):
        # Dynamo gives a 0-d array for NumPy's scalar.
        return "a NumPy array" if value.dtype.kind in "biufc" else repr(value.tolist())
    if isinstance(value, (float, complex)):
        return f"a {kind}"
    if isinstance(value, (int, str, bytes, bytearray, type(None), enum.Enum, *_NAMED_BY_TORCH)):
        return repr(value)
    if isinstance(value, Mapping):
        keys = (str(_whole_text(key)) for key, _ in entries_of(value))
        return f"a {kind} with the keys {', '.join(keys)}"
    if isinstance(value, SEQUENCES):
        return f"a {kind} of length {len(items_of(value))}"
    if isinstance(value, (set, frozenset)):
        is_flat = not any(isinstance(x, (torch.Tensor, tuple)) or has_attributes(x) for x in value)
        return f"a {kind} of {', '.join(sorted(map(repr, value)))}" if is_flat else None
    if isinstance(value, types.FunctionType):
        return f"the function {value.__code__.co_name}"
    if isinstance(value, (*CODE, types.BuiltinFunctionType)):
        return f"the {kind} {getattr(value, '__name__', '')}"
    if has_attributes(value):
        return f"a {kind}"
    text = "" if type(value).__module__.startswith("torch") else repr(value)
    return None if not text or text.startswith("<") or "tensor(" in text else text


def text_of(value: Any) -> str | None:
    """All about it but its numbers and its parts. None for what does not show its content."""
    text = _whole_text(value)
    if text is None or len(text) <= _LONGEST_TEXT:
        return text and text.encode(errors="backslashreplace").decode()
    return f"{ascii(text[:_LONGEST_TEXT])[1:-1]}... ({digest(ascii(text).encode())})"


def mark_of(value: Any) -> object:
    """It changes when the value does, but for a plain tensor's elements and for the parts."""
    if isinstance(value, torch.Tensor):
        if is_plain(value):
            return id(value)
        try:
            return id(value), [
                hash(bytes_of(x.untyped_storage())) for _, x in _plain_parts("", value)
            ]
        except (TypeError, RuntimeError):
            return id(value)
    if _is_array(value):
        return value.shape, hash(value.tobytes())
    if isinstance(value, (float, complex)):
        return repr(value)
    return text_of(value) or id(value)


def is_bookkeeping(name: str, owner: Any) -> bool:
    """Whether Python or PyTorch keeps the attribute for itself."""
    key = name.rpartition(".")[2]
    return key.startswith(("__", *compat.DYNAMO_PREFIXES)) or (
        key.startswith("_") and owner is not None and is_library(type(owner).__module__)
    )


@dataclass
class Contents:
    # Those that a trace of the call has as its outputs, and the others.
    numbers: list[Named] = field(default_factory=list)
    further_numbers: list[Named] = field(default_factory=list)
    tensors: list[torch.Tensor] = field(default_factory=list)  # As they are, for autograd.
    facts: list[Json] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def note(self, name: str, text: str, verdict: str) -> None:
        self.facts.append({"name": name, "text": text, "verdict": verdict})

    def add_state(self, name: str, value: Any) -> None:
        """Without its parts, which have names of their own."""
        self._add(name, value, "mutation")
        if isinstance(value, (float, complex)) and not _is_array(value):
            self.further_numbers.append((name, value))

    def add_result(self, name: str, value: Any, known: set[int]) -> None:
        """With its parts, but not those of what is `known` by its id."""
        if isinstance(value, int) and abs(value) >= 2**63:
            self.note(name, hex(value), "value")
            return
        if isinstance(value, _NUMBERS) and not _is_array(value):
            self.note(name, repr(value) if isinstance(value, enum.Enum) else "a number", "value")
            self.numbers.append((name, value))
            return
        self._add(name, value, "value")
        if id(value) in known:
            return
        parts = list(data_parts(name, value))
        if isinstance(value, Mapping):
            parts.sort(key=lambda part: part[0])  # The order is a fact by itself.
        elif isinstance(value, types.FunctionType):
            parts = [(f"{name}.{key}", part) for key, part in closure_of(value)]
        for key, part in parts:
            if isinstance(part, torch.Tensor) or not is_bookkeeping(key[len(name) :], value):
                self.add_result(key, part, known | {id(value)})

    def _add(self, name: str, value: Any, verdict: str) -> None:
        text = text_of(value)
        self.note(name, text or f"a {type(value).__name__}", verdict)
        try:
            if text is None:
                raise TypeError("it does not show its content")
            if isinstance(value, torch.Tensor):
                self._add_tensor(name, value)
            elif _is_array(value) and value.dtype.kind in "biufc":
                array = torch.tensor(value.copy()).contiguous()
                if verdict == "value":
                    self._add_tensor(name, array)
                else:
                    self.further_numbers += _plain_parts(name, array)
        except (TypeError, RuntimeError) as error:
            reason = str(error).partition("\n")[0]
            self.unchecked.append(f"{name}, a {type(value).__name__}: {reason}")

    def _add_tensor(self, name: str, tensor: torch.Tensor) -> None:
        self.tensors.append(tensor)
        if not is_plain(tensor):
            self.further_numbers += _plain_parts(name, tensor)
            return
        self.numbers.append((name, tensor))
        tangent = forward_ad.unpack_dual(tensor).tangent  # type: ignore[no-untyped-call]
        if tangent is not None:
            self.note(f"the tangent of {name}", "a Tensor", "gradient")
            self.further_numbers += _plain_parts(f"the tangent of {name}", tangent)
