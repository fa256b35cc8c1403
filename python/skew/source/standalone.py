"""Makes a script run from any folder as it does under skew."""

import ast
import re
from pathlib import Path

from .. import compat
from .statements import DEFINITIONS, IMPORTS, path_to_neighbours, text_of


def _with_opening(tree: ast.Module, opening: str) -> str:
    first = sum(getattr(x, "module", "") == "__future__" for x in tree.body)
    first += bool(first and ast.get_docstring(tree))
    tree.body[first:first] = ast.parse(opening).body
    return text_of(tree)


def movable(script: Path, arguments: list[str]) -> str:
    """It holds its own place and arguments, if it has any use for them."""

    class Placed(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            is_place = node.id == "__file__" and isinstance(node.ctx, ast.Load)
            return ast.Constant(str(script)) if is_place else node

    tree = Placed().visit(ast.parse(script.read_bytes()))
    opening = path_to_neighbours(tree, script.parent)
    if arguments:
        opening += f"import sys\nsys.argv[1:] = {arguments!a}\n"
    return _with_opening(tree, opening)


def _leaves_tests(tree: ast.Module) -> bool:
    used = {x.id for x in ast.walk(tree) if isinstance(x, ast.Name)}
    tests = [x for x in tree.body if isinstance(x, DEFINITIONS) and x.name not in used]
    return not re.search(r"(unittest|pytest)\.main|run_tests", ast.unparse(tree)) and any(
        x.name.lower().startswith("test") or "TestCase" in ast.dump(x) for x in tests
    )


def runnable_alone(source: str, options: dict[str, str]) -> str:
    """With the seeds that skew gives it, Inductor's options as literals, and its tests run."""
    imports, lines = [], []
    for module, seed, use in (
        ("torch", "torch.manual_seed", r"rand|normal|nn\.|dropout|transformers"),
        ("random", "random.seed", r"(import|from) .*\brandom\b"),
        ("numpy", "numpy.random.seed", r"(np|numpy)\.random"),
    ):
        if re.search(use, source) and seed.removeprefix("numpy.") not in source:
            imports.append(f"import {module}")
            lines.append(f"{seed}(0)")
    imports += [f"import {compat.INDUCTOR_CONFIG}"] if options else []
    lines += [f"{compat.INDUCTOR_CONFIG}.{name} = {text}" for name, text in options.items()]
    tree = ast.parse(source)
    if _leaves_tests(tree):
        tree.body += ast.parse(
            "if __name__ == '__main__':\n import pytest\n raise SystemExit(pytest.main([__file__]))"
        ).body
    # What stands before the script's own imports, such as a variable for PyTorch, stays there.
    first = next(
        (
            i
            for i, x in enumerate(tree.body)
            if "torch" in ast.unparse(x) and isinstance(x, IMPORTS)
        ),
        0,
    )
    while first < len(tree.body) and isinstance(tree.body[first], IMPORTS):
        first += 1
    known = set(map(ast.unparse, tree.body[:first]))
    tree.body[first:first] = ast.parse(
        "\n".join([x for x in imports if x not in known] + lines)
    ).body
    return text_of(tree)


def with_backend(source: str, backend: str) -> str:
    """In each use of torch.compile. It takes the place of Inductor's settings too."""
    tree = ast.parse(source)
    spellings = ("torch.compile", "compile")
    for node in ast.walk(tree):
        for index, decorator in enumerate(decorators := getattr(node, "decorator_list", [])):
            if ast.unparse(decorator) in spellings:
                decorators[index] = ast.Call(decorator, [], [])
    dropped = ("backend", "mode", "options")
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            callee = ast.unparse(node.func)
            if callee in spellings or (callee.endswith(".compile") and not node.args):
                node.keywords = [x for x in node.keywords if x.arg not in dropped]
                node.keywords.append(ast.keyword("backend", ast.Constant(backend)))
    return text_of(tree)
