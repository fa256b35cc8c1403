"""Cuts a backend that a script defines out of it, as a module that a reproducer can import."""

import ast
import sys
from pathlib import Path
from typing import Any

from ..source.statements import DEFINITIONS, free_in, leading_to, needed_for, path_to_neighbours


def _expression_for(backend: Any, tree: ast.Module, line: int) -> ast.expr | None:
    for name, value in vars(sys.modules["__main__"]).items():
        if value is backend and name == getattr(backend, "__name__", name):
            return ast.Name(name, ast.Load())
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and call.lineno <= line <= (call.end_lineno or 0):
            for keyword in call.keywords:
                if keyword.arg == "backend" and not isinstance(keyword.value, ast.Constant):
                    return keyword.value
    return None


def backend_module(backend: Any, script: Path, line: int) -> str:
    """Source that defines `backend`; empty if it cannot be found. `line` is the torch.compile."""
    home, name = getattr(backend, "__module__", ""), getattr(backend, "__name__", "")
    header = '"""The backend that a script compiles with, and what it needs of that script."""\n\n'
    beside = f"import sys\n\nsys.path.append({ascii(str(script.parent))})\n\n"
    if home != "__main__" and getattr(sys.modules.get(home), name, None) is backend:
        return f"{header}{beside}from {home} import {name} as backend\n"
    tree = ast.parse(script.read_bytes())
    expression = _expression_for(backend, tree, line)
    if expression is None:
        return ""
    pool = list(leading_to(tree.body, line))
    for part in pool:
        if isinstance(part, DEFINITIONS):
            # A name can be registered only once, and the script may run again.
            decorators = part.decorator_list
            decorators[:] = [d for d in decorators if "register_backend" not in ast.unparse(d)]
    module = ast.Module(needed_for([], free_in(expression), pool), [])
    return "{}{}{}\n\nbackend = {}\n".format(
        f"{header}from __future__ import annotations\n\n",
        path_to_neighbours(module, script.parent),
        ast.unparse(module),
        ast.unparse(expression),
    )
