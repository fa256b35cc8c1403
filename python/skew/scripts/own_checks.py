"""What a script itself finds wrong: its assertions, exceptions, exit code and failed tests."""

import ast
import threading
import traceback
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from ..observe import Json, describe_error

FORGIVE = "__skew_forgives__"


class SoftenAsserts(ast.NodeTransformer):
    """In the code that drives the script, so that its own verdict does not hide later calls."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # One with arguments or decorators may be what is compiled.
        parameters = [argument.arg for argument in node.args.args]
        drives = node.name.startswith(("main", "test")) and parameters in ([], ["self"])
        return self.generic_visit(node) if drives and not node.decorator_list else node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        forgiven = ast.Call(ast.Name(FORGIVE, ast.Load()), [ast.Constant(node.lineno)], [])
        node.test = ast.BoolOp(ast.Or(), [node.test, forgiven])
        return node


class Complaints:
    def __init__(self, script: Path, may_forgive: Callable[[], bool]) -> None:
        self._script, self._may_forgive = str(script), may_forgive
        self._found: dict[tuple[str, str, int], Json] = {}

    def all(self) -> list[Json]:
        return list(self._found.values())

    def add(self, error: BaseException, place: str = "", line: int = 0, stops: bool = True) -> None:
        """`place` names the test or thread that the error ended."""
        if isinstance(error, SystemExit) and not error.code:
            return
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == self._script]
        line = line or (lines[-1] if lines else getattr(error, "lineno", None) or 0)
        self._found.setdefault(
            (place, type(error).__name__, line),
            {
                "error": describe_error(error),
                "place": place,
                "line": line,
                "stops": stops,
                "is_assertion": isinstance(error, AssertionError),
                "is_exit": isinstance(error, SystemExit),
                "package": error.name or "" if isinstance(error, ModuleNotFoundError) else "",
            },
        )

    def forgive(self, line: int, error: AssertionError | None = None) -> bool:
        """Whether the script goes on after an assertion that has failed."""
        if not self._may_forgive():
            return False
        self.add(error or AssertionError(), line=line, stops=False)
        return True

    def soften_assert_close(self) -> None:
        strict = torch.testing.assert_close

        def assert_close(*args: Any, **kwargs: Any) -> None:
            try:
                strict(*args, **kwargs)
            except AssertionError as error:
                callers = traceback.extract_stack()
                lines = [frame.lineno or 0 for frame in callers if frame.filename == self._script]
                if not self.forgive(lines[-1] if lines else 0, error):
                    raise

        torch.testing.assert_close = assert_close

    def watch(self, skipped: Callable[[str, str], None]) -> None:
        """Takes in what ends a thread, or a test that unittest runs."""
        threading.excepthook = lambda raised: self.add(raised.exc_value or SystemExit(), "a thread")

        def after(name: str, notice: Callable[..., None]) -> None:
            original = getattr(unittest.TestResult, name)

            def noticed(result: Any, *details: Any) -> None:
                notice(*details)
                original(result, *details)

            setattr(unittest.TestResult, name, noticed)

        def failed(test: Any, raised: Any) -> None:
            if raised:
                self.add(raised[1], test.id().removeprefix("__main__."))

        after("addError", failed)
        after("addFailure", failed)
        after("addSubTest", lambda _, part, raised: failed(part, raised))
        after("addSkip", lambda test, why: skipped(test.id().removeprefix("__main__."), why))
