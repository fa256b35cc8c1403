"""Builds many of Inductor's C++ kernels in one compiler call, with its own code and flags.

Most of such a call is fixed cost. While a pool collects, Inductor gets a stand-in for each kernel,
and a program that reaches an unbuilt one is stopped, to be called again after the build.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..compat import inductor

_INCLUDE = re.compile(r"^\s*#\s*include.*$", re.MULTILINE)
_BLAMED = re.compile(r"pooled_kernel_(\d+):\d+:\d+:(?: error|\s+required from here)")


class Unbuilt(BaseException):
    """No Exception, so that nothing between the kernel and the worker takes it for an error."""


@dataclass(eq=False)
class Kernel:
    argument_types: tuple[str, ...]
    source: str
    entry: Callable[[int, tuple[Any, ...]], None] | None = None
    index: int = 0

    def __call__(self, *arguments: Any) -> None:
        if self.entry is None:
            raise Unbuilt
        if len(arguments) != len(self.argument_types):
            raise RuntimeError(f"requires {len(self.argument_types)} args")
        self.entry(self.index, arguments)


def skipping_kernels() -> contextlib.AbstractContextManager[object]:
    """Meanwhile Inductor gets kernels that do nothing, so only its layouts mean anything."""
    return inductor.replacing_kernels(lambda *_: lambda *_: None)


def _load(kernels: Sequence[Kernel]) -> Any:
    """One Python function of a kernel's index and the tuple of its arguments."""
    source = _INCLUDE.findall(kernels[0].source)
    branches = []
    for index, kernel in enumerate(kernels):
        source += [
            f"namespace pooled_{index} {{\n#define kernel kernel_{index}",
            f'#line 1 "pooled_kernel_{index}"\n{_INCLUDE.sub("", kernel.source)}',
            '#line 1 "pool"\n#undef kernel\n}',
        ]
        arguments = ", ".join(
            f"parse_arg<{name.replace('const ', '')}>(PyTuple_GET_ITEM(args, 1), {position})"
            for position, name in enumerate(kernel.argument_types)
        )
        branches.append(f"case {index}: pooled_{index}::kernel_{index}({arguments}); break;")
    body = "switch (parse_arg<int64_t>(args, 0)) {{\n" + "\n".join(branches) + "}} Py_RETURN_NONE;"
    return inductor.load_binding(["int64_t", "PyObject*"], "\n".join(source), body)


def _build(kernels: Sequence[Kernel]) -> None:
    """Leaves unbuilt just those kernels that spoil a build."""
    if not kernels:
        return
    try:
        entry = _load(kernels)
    except Exception as error:  # noqa: BLE001
        if blamed := {int(index) for index in _BLAMED.findall(str(error))}:
            _build([kernel for index, kernel in enumerate(kernels) if index not in blamed])
        elif half := len(kernels) // 2:
            _build(kernels[:half])
            _build(kernels[half:])
        return
    for index, kernel in enumerate(kernels):
        kernel.entry, kernel.index = entry, index


class Pool:
    def __init__(self) -> None:
        self._kernels: dict[tuple[tuple[str, ...], str], Kernel] = {}

    @contextlib.contextmanager
    def collecting(self, wanted: list[Kernel]) -> Iterator[None]:
        """Adds to `wanted` each kernel that Inductor asks for meanwhile."""

        def stand_in(argument_types: Sequence[str], source: str) -> Kernel:
            key = (tuple(argument_types), source)
            wanted.append(self._kernels.setdefault(key, Kernel(*key)))
            return wanted[-1]

        with inductor.replacing_kernels(stand_in):
            yield

    @staticmethod
    def build(kernels: Sequence[Kernel]) -> None:
        """Kernels share a file only if each alone would see the same headers."""
        groups: dict[tuple[str, ...], list[Kernel]] = {}
        for kernel in dict.fromkeys(kernels):
            if kernel.entry is None:
                groups.setdefault(tuple(_INCLUDE.findall(kernel.source)), []).append(kernel)
        for group in groups.values():
            _build(group)
