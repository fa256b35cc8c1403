"""Which statements of a script are needed for which."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def text_of(tree: ast.AST) -> str:
    """With a blank line after each definition at the top, and none that opens a block."""
    parts = [(ast.unparse(x), isinstance(x, DEFINITIONS)) for x in getattr(tree, "body", [])]
    text = "".join(f"\n{part}\n\n" if is_block else f"{part}\n" for part, is_block in parts)
    return re.sub(r"(?<=:\n)\n(?= +(def |class |@))|(?<=\n\n)\n", "", text).strip() + "\n"


def holds(statement: ast.stmt, line: int) -> bool:
    return statement.lineno <= line <= (statement.end_lineno or 0)


def leading_to(body: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    """Those at the top, and those in the blocks and functions that hold `line`."""
    for statement in body:
        if isinstance(statement, (ast.If, ast.Try, ast.With)) or (
            holds(statement, line) and isinstance(statement, (ast.FunctionDef, ast.For))
        ):
            yield from leading_to(statement.body, line)
        else:
            yield statement


def imported_as(alias: ast.alias) -> str:
    return (alias.asname or alias.name).partition(".")[0]


def bound_by(statement: ast.stmt) -> set[str]:
    """The names that it sets, or whose items or attributes it sets."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    if isinstance(statement, IMPORTS):
        return set(map(imported_as, statement.names))
    targets = [statement.target] if isinstance(statement, ast.AnnAssign) else []
    return {
        part.id
        for target in (statement.targets if isinstance(statement, ast.Assign) else targets)
        if not ast.unparse(target).startswith("torch.")
        for part in ast.walk(target)
        if isinstance(part, ast.Name)
    }


def free_in(tree: ast.AST) -> set[str]:
    """The names that it uses, and sets nowhere."""
    parts = list(ast.walk(tree))
    names = [part for part in parts if isinstance(part, ast.Name)]
    own = {part.arg for part in parts if isinstance(part, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own -= {name for part in parts if isinstance(part, ast.Global) for name in part.names}
    return {name.id for name in names} - own


def needed_for(roots: list[ast.stmt], names: set[str], pool: list[ast.stmt]) -> list[ast.stmt]:
    """The roots, and all that they and the names depend on, in the order of the pool."""
    needed = set(names)
    chosen: list[ast.stmt] = []
    while len(more := [x for x in pool if x in roots or bound_by(x) & needed]) > len(chosen):
        chosen = more
        needed.update(*map(free_in, chosen))
    return chosen


def neighbours_in(tree: ast.AST, folder: Path) -> list[Path]:
    """The modules and packages of that folder that it imports."""
    imports = [part for part in ast.walk(tree) if isinstance(part, IMPORTS)]
    names = [x.module or "" for x in imports if isinstance(x, ast.ImportFrom)]
    names += [alias.name for x in imports if isinstance(x, ast.Import) for alias in x.names]
    stems = dict.fromkeys(name.partition(".")[0] for name in names if name)
    paths = (folder / f"{stem}{suffix}" for stem in stems for suffix in (".py", ""))
    return [path for path in paths if path.exists()]


def path_to_neighbours(tree: ast.AST, folder: Path) -> str:
    """What lets it import them from anywhere."""
    if not neighbours_in(tree, folder):
        return ""
    return f"import sys\n\nsys.path.append({ascii(str(folder))})\n\n"
