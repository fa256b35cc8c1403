"""Cuts a backend that a script defines out of it, as a module that a reproducer can import."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def _statements(body: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    """Those at the top, and those in the blocks and functions that hold `line`."""
    for statement in body:
        holds_line = statement.lineno <= line <= (statement.end_lineno or 0)
        if isinstance(statement, (ast.If, ast.Try, ast.With)) or (
            holds_line and isinstance(statement, (ast.FunctionDef, ast.For))
        ):
            yield from _statements(statement.body, line)
        else:
            yield statement


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    targets = [statement.target] if isinstance(statement, ast.AnnAssign) else []
    return {
        part.id
        for target in (statement.targets if isinstance(statement, ast.Assign) else targets)
        if not ast.unparse(target).startswith("torch.")
        for part in ast.walk(target)
        if isinstance(part, ast.Name)
    }


def _free(tree: ast.AST) -> set[str]:
    parts = list(ast.walk(tree))
    names = [part for part in parts if isinstance(part, ast.Name)]
    own = {part.arg for part in parts if isinstance(part, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own -= {name for part in parts if isinstance(part, ast.Global) for name in part.names}
    return {name.id for name in names} - own


def _expression_for(backend: Any, tree: ast.Module, line: int) -> ast.expr | None:
    for name, value in vars(sys.modules["__main__"]).items():
        if value is backend and name == getattr(backend, "__name__", name):
            return ast.Name(name)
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
    pool = list(_statements(tree.body, line))
    needed = _free(expression)
    chosen: list[ast.stmt] = []
    while len(more := [part for part in pool if _bound(part) & needed]) > len(chosen):
        chosen = more
        for part in chosen:
            if isinstance(part, _DEFINITIONS):
                # A name can be registered only once, and the script may run again.
                decorators = part.decorator_list
                decorators[:] = [d for d in decorators if "register_backend" not in ast.unparse(d)]
            needed |= _free(part)
    neighbours = {path.stem for path in script.parent.iterdir()}
    imports_neighbour = any(
        neighbours.intersection(ast.unparse(part).replace(".", " ").replace(",", " ").split())
        for part in chosen
        if isinstance(part, (ast.Import, ast.ImportFrom))
    )
    return "{}{}{}\n\nbackend = {}\n".format(
        f"{header}from __future__ import annotations\n\n",
        beside if imports_neighbour else "",
        ast.unparse(ast.Module(chosen, [])),
        ast.unparse(expression),
    )
