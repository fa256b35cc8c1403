"""Where in the user's code something runs: a file and line, and the path of a module."""

import inspect
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from .. import compat
from ..observe import Json
from .reachable import Named, is_library, reachable

# A function that skew has written keeps the place that each of its lines stands for in this global.
PLACES = "__skew_places__"

_made_at: dict[int, str] = {}


def _shown(file: str, line: int) -> str:
    """From the script's folder or the root of its package, as imports see it."""
    path = Path(file)
    roots = [root for root in map(Path, filter(None, sys.path)) if path.is_relative_to(root)]
    if roots:
        path = path.relative_to(max(roots, key=lambda root: len(root.parts)))
    return f"{path}:{line}".encode(errors="replace").decode()


def _frames() -> Iterator[types.FrameType]:
    frame: types.FrameType | None = sys._getframe()
    while frame is not None:
        yield frame
        frame = frame.f_back


def _is_users(frame: types.FrameType) -> bool:
    is_generated = frame.f_code.co_filename.startswith("<")
    return not is_generated and not is_library(frame.f_globals.get("__name__"))


def users_line() -> str:
    """The innermost line that is neither PyTorch's nor Python's own."""
    for frame in _frames():
        if PLACES in frame.f_globals:
            return str(frame.f_globals[PLACES].get(frame.f_lineno, {}).get("source", ""))
        if _is_users(frame):
            return _shown(frame.f_code.co_filename, frame.f_lineno)
    return ""


def definition_of(function: Any) -> str:
    """Of a function or a module's `forward`. For one of PyTorch's own, the line that uses it."""
    owner = getattr(function, "__self__", function)
    body = owner.forward if isinstance(owner, torch.nn.Module) else function
    code = getattr(inspect.unwrap(body), "__code__", None)
    if code is None or is_library(getattr(body, "__module__", None)):
        return users_line()
    return _shown(code.co_filename, code.co_firstlineno)


def note_where_modules_are_made() -> None:
    """No line of the user's runs inside a `Sequential`, so the one that made the layer stands in.

    Dynamo would trace this, so it is only for a run that compiles none of the script's code.
    """
    original = torch.nn.Module.__init__

    def noted(module: torch.nn.Module, *args: Any, **kwargs: Any) -> None:
        _made_at[id(module)] = users_line()
        original(module, *args, **kwargs)

    torch.nn.Module.__init__ = noted  # type: ignore[method-assign,assignment]


class Places:
    """For the code that one call runs."""

    def __init__(self, function: Any, arguments: list[Named]) -> None:
        self._caller = users_line()
        self._outside = set(_frames())
        self._paths: dict[int, str] = {}
        for name, value in reachable([("self", function), *arguments]).items():
            if isinstance(value, torch.nn.Module):
                path = "" if name == "self" else name.removeprefix("self.")
                self._paths.setdefault(id(value), path)

    def now(self) -> Json:
        source, module = "", None
        for frame in _frames():
            if frame in self._outside or (source and module is not None):
                break
            if PLACES in frame.f_globals:
                return dict(frame.f_globals[PLACES].get(frame.f_lineno, {}))
            if not source and _is_users(frame):
                source = _shown(frame.f_code.co_filename, frame.f_lineno)
            elif module is None and frame.f_code.co_name == compat.MODULE_CALL:
                module = frame.f_locals.get("self")
        return {
            "source": source or _made_at.get(id(module)) or self._caller,
            "module": self._paths.get(id(module), ""),
        }
