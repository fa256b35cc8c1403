"""Finds the tensors that a call can reach, and those that it returns, each with a readable name."""

import argparse
import collections
import contextlib
import functools
import sys
import types
from collections.abc import Iterator, Mapping
from typing import Any

import torch

Named = tuple[str, Any]

_DEEPEST = 24
_NUMBERS = (bool, int, float, complex)
_DTYPES = {
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
    *(torch.complex64, torch.complex128),
}


def is_plain(tensor: torch.Tensor) -> bool:
    """Whether it is strided memory on the CPU or a GPU, of a dtype that skew knows."""
    return (
        type(tensor).__torch_dispatch__ is torch.Tensor.__torch_dispatch__
        and not torch.nn.parameter.is_lazy(tensor)
        and tensor.dtype in _DTYPES
        and tensor.layout == torch.strided
        and (tensor.is_cpu or tensor.is_cuda)
        and not tensor.is_nested
        and torch._C._has_storage(tensor)
    )


def is_library(module: str | None) -> bool:
    package = (module or "builtins").partition(".")[0]
    return package in ("torch", "numpy", __package__) or package in sys.stdlib_module_names


def _names_in(code: types.CodeType) -> list[str]:
    inner = [part for part in code.co_consts if isinstance(part, types.CodeType)]
    return [*code.co_names, *(name for part in inner for name in _names_in(part))]


def _captured_by(function: types.FunctionType) -> Iterator[Named]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):
            yield name, cell.cell_contents
    yield "defaults", (function.__defaults__, function.__kwdefaults__)
    if is_library(function.__globals__.get("__name__")):
        return
    names = dict.fromkeys(_names_in(function.__code__))
    for name in names:
        value = function.__globals__.get(name)
        if isinstance(value, types.ModuleType) and not is_library(value.__name__):
            yield from ((f"{name}.{key}", vars(value).get(key)) for key in names)
        else:
            yield name, value


def _code_parts(name: str, value: Any) -> Iterator[Named]:
    if isinstance(value, types.FunctionType):
        original = vars(value).get("skew_original")
        yield from _captured_by(value) if original is None else [(name, original)]
    elif isinstance(value, types.MethodType):
        yield from ((name, value.__self__), (name, value.__func__))
    elif isinstance(value, functools.partial):
        yield from ((name, value.func), (f"{name}.args", (value.args, value.keywords)))
    elif not isinstance(value, type):
        yield name, type(value)
    else:
        for base in value.__mro__:
            if not is_library(base.__module__):
                yield from ((f"{base.__name__}.{key}", part) for key, part in vars(base).items())


def _data_parts(name: str, value: Any) -> Iterator[Named]:
    module = str(type(value).__module__)
    if isinstance(value, Mapping):
        for index, (key, part) in enumerate(value.items()):
            yield f"{name}[{key if isinstance(key, (str, int)) else index!r}]", part
    elif isinstance(value, (list, tuple, collections.deque)):
        yield from ((f"{name}[{index}]", part) for index, part in enumerate(value))
    elif not isinstance(value, type) and (
        isinstance(value, (torch.nn.Module, types.SimpleNamespace, argparse.Namespace))
        or module.startswith(("torch.optim", "torch.distributions"))
        or not is_library(module)
    ):
        slots = {key: getattr(value, key, None) for key in getattr(type(value), "__slots__", ())}
        attributes: dict[str, Any] = getattr(value, "__dict__", {}) | slots
        for key, part in attributes.items():
            grouped = key in ("_parameters", "_buffers", "_modules") and isinstance(part, dict)
            for attribute, item in part.items() if grouped else [(key, part)]:
                yield f"{name}.{attribute}", item


def reachable_tensors(roots: list[Named]) -> dict[str, torch.Tensor]:
    """Through containers, modules, objects, closures and globals; the nearest first."""
    found: dict[str, torch.Tensor] = {}
    seen: dict[int, object] = {}
    queue = collections.deque((name, value, 0) for name, value in roots)
    while queue:
        name, value, depth = queue.popleft()
        if isinstance(value, torch.Tensor):
            if is_plain(value):
                while found.setdefault(name, value) is not value:
                    name += "'"
        elif id(value) not in seen and depth < _DEEPEST and not isinstance(value, (str, *_NUMBERS)):
            seen[id(value)] = value
            parts = [*_data_parts(name, value), *_code_parts(name, value)]
            queue.extend((key, part, depth + 1) for key, part in parts)
    return found


def results_in(name: str, value: Any, outer: tuple[int, ...] = ()) -> Iterator[Named]:
    """The tensors and numbers in what a call returned. NumPy's arrays count as tensors."""
    if type(value).__module__ == "numpy" and hasattr(value, "dtype"):
        with contextlib.suppress(TypeError, RuntimeError):
            yield name, torch.tensor(value.copy()).contiguous()
    elif isinstance(value, (torch.Tensor, *_NUMBERS)):
        yield name, value
    elif id(value) not in outer and not isinstance(value, torch.nn.Module):
        parts = list(_data_parts(name, value))
        # The order of keys and attributes is no part of a result.
        if not isinstance(value, (list, tuple)):
            parts.sort(key=lambda part: part[0])
        for key, part in parts:
            yield from results_in(key, part, (*outer, id(value)))
