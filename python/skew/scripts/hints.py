"""What a script's source suggests that it will need. A right guess saves starting it again."""

import ast


def names_gpu(tree: ast.Module) -> bool:
    return any(
        (isinstance(node, ast.Attribute) and node.attr in ("cuda", "accelerator"))
        or (isinstance(node, ast.Constant) and str(node.value).partition(":")[0] == "cuda")
        for node in ast.walk(tree)
    )


def names_backward(tree: ast.Module) -> bool:
    called = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(isinstance(x, ast.Attribute) and x.attr in ("backward", "grad") for x in called)


def may_use_inductor(tree: ast.Module, target: str) -> bool:
    """`target` replaces the script's backends, unless it is empty."""
    nodes = list(ast.walk(tree))
    backends = [x.value for x in nodes if isinstance(x, ast.keyword) and x.arg == "backend"]
    names = {x.value if isinstance(x, ast.Constant) else None for x in backends}
    compiles = any(isinstance(x, ast.Attribute) and x.attr == "compile" for x in nodes)
    return compiles and "inductor" in ({target} if target else names or {"inductor"})
