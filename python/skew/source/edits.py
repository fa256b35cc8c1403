"""The edits that make a script smaller. targets/script/shrink.h searches among them."""

import ast
import contextlib
import copy
import functools
from collections.abc import Callable, Iterator
from typing import Any

from .prelude import compiler_in
from .statements import DEFINITIONS, IMPORTS, free_in, imported_as, text_of

Edit = Callable[[], None]

# Without these, a script's check might fail by rounding, or it might meet another bug.
_KEPT = ("atol", "rtol", "equal_nan", "backend", "staticmethod", "classmethod", "property")


def _blocks(tree: ast.AST) -> Iterator[list[ast.stmt]]:
    """The outer ones first."""
    for node in ast.walk(tree):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list) and block:
                yield block


def _replace(items: list[Any], start: int, end: int, others: list[Any]) -> Edit:
    return functools.partial(items.__setitem__, slice(start, end), others)


def _is_plain_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, (*IMPORTS, *DEFINITIONS)) and not getattr(
        statement, "decorator_list", None
    )


def _is_dead(statement: ast.stmt, used: set[str]) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, (ast.Constant, ast.Name))
    if isinstance(statement, DEFINITIONS):
        is_test = statement.name.lower().startswith("test") or "TestCase" in ast.dump(statement)
        return _is_plain_definition(statement) and not is_test and statement.name not in used
    if isinstance(statement, IMPORTS):
        return not used.intersection(map(imported_as, statement.names))
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Assign)
        and all(isinstance(x, ast.Name) and x.id not in used for x in statement.targets)
        and not any(isinstance(x, ast.Call) for x in ast.walk(statement.value))
    )


def _is_print(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("print(")


def drop_idle_code(tree: ast.Module) -> Iterator[Edit]:
    """All at once: what nothing uses, with and then without what is printed."""

    def drop(prints: bool) -> None:
        members = [x.body for x in ast.walk(tree) if isinstance(x, ast.ClassDef)]
        size = 0
        while size != (size := sum(1 for _ in ast.walk(tree))):
            names = (x for x in ast.walk(tree) if isinstance(x, ast.Name))
            used = {x.id for x in names if not isinstance(x.ctx, ast.Store)}
            for block in list(_blocks(tree)):
                is_class = any(block is body for body in members)
                block[:] = [
                    x
                    for x in block
                    if not (_is_dead(x, used) and (not is_class or isinstance(x, ast.Expr)))
                    and not (prints and _is_print(x))
                ]

    yield from (functools.partial(drop, prints) for prints in (True, False))


def _drop_runs(tree: ast.Module, lengths: Callable[[int], list[int]]) -> Iterator[Edit]:
    for block in _blocks(tree):
        for length in lengths(len(block)):
            # From the end, so that a use goes before its definition.
            for end in range(len(block), length - 1, -length):
                if not all(isinstance(x, ast.Pass) for x in block[end - length : end]):
                    yield _replace(block, end - length, end, [])


def drop_many_statements(tree: ast.Module) -> Iterator[Edit]:
    return _drop_runs(tree, lambda size: [size >> n for n in range(1, 8) if size >> n > 3])


def drop_statements(tree: ast.Module) -> Iterator[Edit]:
    return _drop_runs(tree, lambda _: [1])


def _first_turn(loop: ast.For) -> list[ast.stmt]:
    source = loop.iter
    if isinstance(source, (ast.Tuple, ast.List)) and source.elts:
        first = ast.unparse(source.elts[0])
    elif ast.unparse(source).startswith("range(") and len(getattr(source, "args", ())) == 1:
        first = "0"
    else:
        first = f"next(iter({ast.unparse(source)}))"
    return [*ast.parse(f"{ast.unparse(loop.target)} = ({first})").body, *loop.body]


def unwrap_blocks(tree: ast.Module) -> Iterator[Edit]:
    """A compound statement becomes one of its bodies, and so does a function's only call."""
    functions = {x.name: x for x in tree.body if isinstance(x, ast.FunctionDef)}
    for block in _blocks(tree):
        for index, statement in enumerate(block):
            bodies = []
            if isinstance(statement, ast.For):
                bodies = [_first_turn(statement)]
            elif isinstance(statement, ast.Try):
                bodies = [statement.body + statement.orelse + statement.finalbody]
            elif isinstance(statement, (ast.If, ast.With, ast.While)):
                bodies = [statement.body, *filter(None, [getattr(statement, "orelse", None)])]
            elif function := functions.get(ast.unparse(statement).removesuffix("()")):
                bodies = [function.body]
            for body in bodies:
                yield functools.partial(_unwrap, tree, block, index, body)


def _unwrap(tree: ast.Module, block: list[ast.stmt], index: int, body: list[ast.stmt]) -> None:
    block[index : index + 1] = body
    tree.body[:] = [x for x in tree.body if not (isinstance(x, ast.FunctionDef) and x.body is body)]


def _slots(tree: ast.AST) -> Iterator[tuple[ast.AST, Callable[[Any], None]]]:
    """Each node below the root, with a way to put another in its place."""
    for parent in ast.walk(tree):
        for field, child in ast.iter_fields(parent):
            if isinstance(child, ast.AST):
                yield child, functools.partial(setattr, parent, field)
            elif isinstance(child, list):
                for index, item in enumerate(child):
                    yield item, functools.partial(child.__setitem__, index)


def _operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        receiver = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        # `torch.relu` and `self.head` are not methods of data.
        is_owner = ast.unparse(node.func).startswith(("torch.", "self.", "F.", "nn.", "sys."))
        return [*([] if is_owner else receiver), *node.args[:1]]
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, ast.BoolOp):
        return node.values
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    return (
        [node.value] if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load) else []
    )


def bypass_expressions(tree: ast.Module) -> Iterator[Edit]:
    whole = {id(x.value) for x in ast.walk(tree) if isinstance(x, ast.Expr)}
    for node, put in _slots(tree):
        if id(node) not in whole:
            for operand in _operands(node):
                if not isinstance(operand, (ast.Constant, ast.Starred)):
                    yield functools.partial(put, operand)


def drop_items(tree: ast.Module) -> Iterator[Edit]:
    """Keywords, decorators, contexts, and what a display or a `Sequential` lists."""
    for node in ast.walk(tree):
        lists = [getattr(node, field, []) for field in ("keywords", "decorator_list")]
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)) and len(node.elts) > 1:
            lists += [] if isinstance(getattr(node, "ctx", None), ast.Store) else [node.elts]
        elif isinstance(node, ast.With) and len(node.items) > 1:
            lists.append(node.items)
        elif isinstance(node, ast.Call) and any(isinstance(x, ast.Call) for x in node.args[1:]):
            lists.append(node.args)
        elif isinstance(node, ast.Dict):
            for index in range(len(node.keys)):
                yield functools.partial(_drop_entry, node, index)
        for items in lists:
            for index in reversed(range(len(items))):
                name = getattr(items[index], "arg", "") or getattr(items[index], "id", "")
                if name not in _KEPT:
                    yield _replace(items, index, index + 1, [])


def _drop_entry(node: ast.Dict, index: int) -> None:
    del node.keys[index], node.values[index]


def shrink_numbers(tree: ast.Module) -> Iterator[Edit]:
    """All that are equal shrink together, since they are likely one size."""
    numbers = [x for x in ast.walk(tree) if isinstance(x, ast.Constant) and type(x.value) is int]

    def shrink(old: int, new: int) -> None:
        for number in numbers:
            number.value = new if number.value == old else number.value

    for old in sorted({int(x.value) for x in numbers}, reverse=True):  # type: ignore[arg-type]
        if old > 4:
            yield from (functools.partial(shrink, old, new) for new in (2, old // 8) if new > 1)


def inline_aliases(tree: ast.Module) -> Iterator[Edit]:
    """All at once: each name that is set only once, to a constant or another name."""

    def inline() -> None:
        parts = list(ast.walk(tree))
        stores = [x.id for x in parts if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)]
        stores += [x.arg for x in parts if isinstance(x, ast.arg)]
        for block in _blocks(tree):
            for statement in list(block):
                match statement:
                    case ast.Assign([ast.Name(name)], ast.Name() | ast.Constant() as value):
                        if stores.count(name) == 1:
                            block.remove(statement)
                            for node, put in list(_slots(tree)):
                                if isinstance(node, ast.Name) and node.id == name:
                                    put(copy.copy(value))

    yield inline


# Large cuts first.
STEPS = (
    drop_idle_code,
    drop_many_statements,
    drop_statements,
    unwrap_blocks,
    drop_idle_code,
    drop_items,
    bypass_expressions,
    shrink_numbers,
    inline_aliases,
)


def _unbound(tree: ast.Module) -> set[str]:
    parts = list(ast.walk(tree))
    defined = {x.name for x in parts if isinstance(x, (*DEFINITIONS, ast.ExceptHandler))}
    defined |= {imported_as(x) for x in parts if isinstance(x, ast.alias)}
    defined |= {x.id for x in parts if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    return free_in(tree) - defined


def _text(tree: ast.Module) -> str | None:
    """None if it is no program."""
    for node in ast.walk(tree):
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
    with contextlib.suppress(SyntaxError, ValueError):
        text = text_of(tree)
        compile(text, "", "exec", dont_inherit=True)
        return text
    return None


def edited(source: str, step: int, start: int) -> dict[str, object]:
    """The step's first edit from `start` on that leaves a program in which every name is bound."""
    if step >= len(STEPS):
        return {"is_past_the_last": True}
    unbound, compiler = _unbound(ast.parse(source)), compiler_in(ast.parse(source))
    for index in range(start, sum(1 for _ in STEPS[step](ast.parse(source)))):
        tree = ast.parse(source)
        list(STEPS[step](tree))[index]()
        text = _text(tree)
        # A part of the compiler may go as a whole, but an edit of it would plant another bug.
        is_fair = compiler_in(tree).items() <= compiler.items() and _unbound(tree) <= unbound
        if text and is_fair and _size(text) < _size(source):
            return {"index": index, "source": text}
    return {}


def _size(source: str) -> tuple[int, int, int]:
    """The order of simplicity: statements, other nodes, and the sum of whole numbers."""
    parts = list(ast.walk(ast.parse(source)))
    statements = [x for x in parts if isinstance(x, ast.stmt) and not isinstance(x, ast.Pass)]
    compound = sum(hasattr(x, "body") for x in statements)
    numbers = [x.value for x in parts if isinstance(x, ast.Constant) and type(x.value) is int]
    return len(statements) + compound, len(parts), sum(numbers)
