"""What a script changes in PyTorch before it compiles: config, lowerings, passes and patches.

It is read from the source, so it can miss some. A case that gets it is checked with it.
"""

import ast
import re
from pathlib import Path

from .. import compat
from .statements import (
    DEFINITIONS,
    IMPORTS,
    bound_by,
    free_in,
    holds,
    imported_as,
    leading_to,
    needed_for,
    neighbours_in,
    path_to_neighbours,
)

# The last names of calls that change something.
_CHANGES = re.compile(
    r"register.*|patch|set_.*|use_.*|(dis)?allow_in_graph|make_fallback"
    r"|update|pop|append|add|remove|discard|clear|insert|setdefault"
)
# A case holds these in its own way, or the inside of what they define.
_HELD_BY_A_CASE = (
    *("torch.backends", "torch.set_float32_matmul_precision", "torch.set_grad_enabled"),
    *("torch.library", "torch.set_printoptions", "torch.set_default_device"),
    *compat.LOGGING_AND_CAPTURE,
)


class _Reader:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self._meanings: dict[str, str] = {}
        self._functions: dict[str, ast.AST] = {}
        for part in sorted(ast.walk(self.tree), key=lambda part: getattr(part, "lineno", 0)):
            self._learn(part)

    def _learn(self, part: ast.AST) -> None:
        if isinstance(part, ast.ImportFrom):
            self._meanings |= {imported_as(x): f"{part.module}.{x.name}" for x in part.names}
        elif isinstance(part, ast.Import):
            self._meanings |= {
                imported_as(x): x.asname and x.name or imported_as(x) for x in part.names
            }
        elif isinstance(part, ast.FunctionDef):
            self._functions[part.name] = part
        elif isinstance(part, ast.Assign) and isinstance(name := part.targets[0], ast.Name):
            self._meanings[name.id] = self._meaning(part.value) or self._meanings.get(name.id, "")

    def _meaning(self, node: ast.AST) -> str:
        """Its full dotted name, if it is reached from PyTorch."""
        if isinstance(node, ast.Attribute):
            return (owner := self._meaning(node.value)) and f"{owner}.{node.attr}"
        if isinstance(node, ast.Subscript):
            return self._meaning(node.value)
        meaning = self._meanings.get(node.id, "") if isinstance(node, ast.Name) else ""
        return meaning if meaning.partition(".")[0] == "torch" else ""

    def is_changing_call(self, node: ast.AST) -> bool:
        while isinstance(node, ast.Call) and isinstance(node.func, ast.Call):
            node = node.func
        callee = node.func if isinstance(node, ast.Call) else node
        if meaning := self._meaning(callee):
            is_change = _CHANGES.fullmatch(meaning.rpartition(".")[2])
            return bool(is_change) and not meaning.startswith(_HELD_BY_A_CASE)
        if not isinstance(node, ast.Call):
            return False
        name = ast.unparse(callee)
        if re.search(r"\b(setattr|patch)\b", name) and node.args:
            owner = node.args[0]
            return bool(self._meaning(owner)) or ast.unparse(owner).startswith("'torch.")
        # Each function is looked into once, so that recursion ends.
        function = self._functions.pop(name, None)
        return function is not None and any(map(self.changes, ast.walk(function)))

    def changes(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Expr):
            return self.is_changing_call(node.value)
        if isinstance(node, DEFINITIONS):
            return any(map(self.is_changing_call, node.decorator_list))
        if not isinstance(node, (ast.Assign, ast.AugAssign, ast.Delete)):
            return False
        target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
        meaning = "" if isinstance(target, ast.Name) else self._meaning(target)
        is_option = meaning.startswith(compat.INDUCTOR_CONFIG) and isinstance(
            getattr(node, "value", None), ast.Constant
        )
        return bool(meaning) and not is_option and not meaning.startswith(_HELD_BY_A_CASE)


def _imports_changes(statement: ast.stmt, folder: Path) -> bool:
    found = neighbours_in(statement, folder) if isinstance(statement, IMPORTS) else []
    files = [file for path in found for file in (path, path / "__init__.py") if file.is_file()]
    readers = (_Reader(ast.parse(file.read_bytes())) for file in files)
    return any(any(map(reader.changes, ast.walk(reader.tree))) for reader in readers)


def compiler_in(tree: ast.Module) -> dict[str, str]:
    """The definitions that are part of the compiler, by name: its backends, and its changes."""
    parts = list(ast.walk(tree))
    changes = list(filter(_Reader(tree).changes, parts))
    backends = [x.value for x in parts if isinstance(x, ast.keyword) and x.arg == "backend"]
    names = set().union(*map(free_in, [*changes, *backends]))
    found = {ast.unparse(x.targets[0]): ast.dump(x) for x in changes if isinstance(x, ast.Assign)}
    definitions = [x for x in parts if isinstance(x, DEFINITIONS)]
    return found | {x.name: ast.dump(x) for x in definitions if x.name in names or x in changes}


def _entered(context: ast.expr, number: int) -> list[ast.stmt]:
    """It is kept in a variable, since one that is collected is left."""
    text = f"(patch_{number} := {ast.unparse(context)}).__enter__()"
    return ast.parse(text).body


def prelude_of(script: Path, line: int) -> str:
    """Empty if there is no change. `line` is that of the torch.compile."""
    reader = _Reader(ast.parse(script.read_bytes()))
    pool = list(leading_to(reader.tree.body, line))
    roots = [
        x
        for x in pool
        if not holds(x, line) and (reader.changes(x) or _imports_changes(x, script.parent))
    ]
    for part in ast.walk(reader.tree):
        if isinstance(part, (ast.With, ast.FunctionDef)) and holds(part, line):
            items = [x.context_expr for x in part.items] if isinstance(part, ast.With) else []
            for context in filter(
                reader.is_changing_call, items or getattr(part, "decorator_list", [])
            ):
                entered = _entered(context, len(roots))
                pool += entered
                roots += entered
    if not roots:
        return ""
    # Of what changes PyTorch, the order and the number matter, so all of that is a root already.
    pool = [x for x in pool if x in roots or (bound_by(x) and not holds(x, line))]
    module = ast.Module(needed_for(roots, set(), pool), [])
    return f"{path_to_neighbours(module, script.parent)}{ast.unparse(module)}\n"
