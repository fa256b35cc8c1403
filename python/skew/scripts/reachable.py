"""Finds all that a call can reach, each part with a readable name."""

import argparse
import collections
import contextlib
import dis
import enum
import functools
import sys
import sysconfig
import types
from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from typing import Any

import torch

from .. import compat

Named = tuple[str, Any]

_DEEPEST = 24
_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_ATOMS = (bool, int, float, complex, str, bytes, type(None), enum.Enum, torch.Tensor)
SEQUENCES = (list, tuple, collections.deque, KeysView, ValuesView, ItemsView)
CODE = (types.FunctionType, types.MethodType, functools.partial, type, types.ModuleType)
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
        and compat.has_storage(tensor)
    )


def is_ndarray(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def is_library(module: str | None) -> bool:
    package = (module or "builtins").partition(".")[0]
    return package in ("torch", "numpy", "skew") or package in sys.stdlib_module_names


def is_installed(file: str) -> bool:
    """Whether code from that file belongs to Python or to one of its packages."""
    return file.startswith((*_INSTALLED, "<"))


def _names_in(code: types.CodeType) -> list[str]:
    inner = [part for part in code.co_consts if isinstance(part, types.CodeType)]
    return [*code.co_names, *(name for part in inner for name in _names_in(part))]


@functools.cache
def _globals_in(code: types.CodeType) -> tuple[str, ...]:
    """Its other names are attributes."""
    uses = ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME")
    own = [step.argval for step in dis.get_instructions(code) if step.opname in uses]
    inner = [part for part in code.co_consts if isinstance(part, types.CodeType)]
    return tuple(dict.fromkeys([*own, *(name for part in inner for name in _globals_in(part))]))


def closure_of(function: types.FunctionType) -> Iterator[Named]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):
            yield name, cell.cell_contents


def _captured_by(function: types.FunctionType) -> Iterator[Named]:
    yield from closure_of(function)
    if function.__defaults__ or function.__kwdefaults__:
        yield "defaults", (function.__defaults__, function.__kwdefaults__)
    if is_library(function.__globals__.get("__name__")):
        return
    names = dict.fromkeys(_names_in(function.__code__))
    for name in _globals_in(function.__code__):
        value = function.__globals__.get(name)
        if isinstance(value, types.ModuleType) and not is_library(value.__name__):
            yield from ((f"{name}.{key}", vars(value)[key]) for key in names if key in vars(value))
        elif name in function.__globals__:
            yield name, value


def _followed_from(function: types.FunctionType) -> Iterator[Named]:
    """An installed package's code leads to all that it imports, so that is followed no further
    than its own module."""
    is_own = not is_installed(function.__code__.co_filename)
    for name, value in _captured_by(function):
        is_foreign = (
            isinstance(value, (types.FunctionType, type))
            and function.__globals__.get(name) is value
            and value.__module__ != function.__globals__.get("__name__")
        )
        if is_own or not (is_foreign or "." in name):
            yield name, value


def _code_parts(name: str, value: Any) -> Iterator[Named]:
    if isinstance(value, types.FunctionType):
        original = vars(value).get("skew_original")
        yield from _followed_from(value) if original is None else [(name, original)]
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


def has_attributes(value: Any) -> bool:
    """Whether its attributes are the program's data, and not the workings of a library."""
    module = str(type(value).__module__)
    return not isinstance(value, (*CODE, *_ATOMS)) and (
        isinstance(value, (torch.nn.Module, types.SimpleNamespace, argparse.Namespace))
        or module.startswith(("torch.optim", "torch.distributions"))
        or not is_library(module)
    )


def items_of(sequence: Any) -> list[Any]:
    """Past a subclass's own methods, which may raise or do anything else."""
    kinds: Any = (x for x in (list, tuple, collections.deque) if isinstance(sequence, x))
    return [*next(kinds, type(sequence)).__iter__(sequence)]


def entries_of(mapping: Any) -> list[tuple[Any, Any]]:
    """As `items_of`."""
    kinds: Any = (x for x in (collections.OrderedDict, dict) if isinstance(mapping, x))
    return [*next(kinds, type(mapping)).items(mapping)]


def data_parts(name: str, value: Any) -> Iterator[Named]:
    if isinstance(value, Mapping):
        for index, (key, part) in enumerate(entries_of(value)):
            yield f"{name}[{key if isinstance(key, (str, int)) else index!r}]", part
    elif isinstance(value, SEQUENCES):
        yield from ((f"{name}[{index}]", part) for index, part in enumerate(items_of(value)))
    elif has_attributes(value):
        slots = {key: getattr(value, key, None) for key in getattr(type(value), "__slots__", ())}
        attributes: dict[str, Any] = getattr(value, "__dict__", {}) | slots
        # Their order is no part of an object.
        for key, part in sorted(attributes.items(), key=lambda item: str(item[0])):
            grouped = key in compat.MODULE_GROUPS and isinstance(part, dict)
            for attribute, item in part.items() if grouped else [(key, part)]:
                yield f"{name}.{attribute}", item


def reachable(roots: list[Named]) -> dict[str, Any]:
    """The data that containers, modules, objects, closures and globals lead to, nearest first."""
    found: dict[str, Any] = {}
    uses: collections.Counter[str] = collections.Counter()
    seen: dict[int, object] = {}
    queue = collections.deque((name, value, 0) for name, value in roots)
    while queue:
        name, value, depth = queue.popleft()
        if not isinstance(value, CODE) and found.get(name, found) is not value:
            uses[name] += 1
            name += f"#{uses[name]}" if uses[name] > 1 else ""
            found[name] = value
        # Whether two equal tuples are one object is an accident.
        is_new = id(value) not in seen or type(value) is tuple
        if is_new and depth < _DEEPEST and not isinstance(value, _ATOMS):
            seen[id(value)] = value
            parts = [*data_parts(name, value), *_code_parts(name, value)]
            queue.extend((key, part, depth + 1) for key, part in parts)
    return found


def plain_tensors(found: dict[str, Any]) -> dict[str, torch.Tensor]:
    """Each once, under its nearest name."""
    distinct: dict[int, Named] = {}
    for name, value in found.items():
        if isinstance(value, torch.Tensor) and is_plain(value):
            distinct.setdefault(id(value), (name, value))
    return dict(distinct.values())
