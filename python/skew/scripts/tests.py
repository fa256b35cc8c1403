"""Runs the tests of a pytest or unittest file that the file does not run by itself."""

import ast
import importlib.util
import inspect
import io
import sys
import types
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .own_checks import Complaints

Skipped = Callable[[str, str], None]


class Tests:
    def __init__(self, path: Path, tree: ast.Module, complaints: Complaints, skipped: Skipped):
        """From now on it notes which classes unittest runs."""
        self._path, self._complaints, self._skipped = path, complaints, skipped
        uses = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
        self._used = {node.id for node in uses if isinstance(node.ctx, ast.Load)}
        self._have_run: set[str] = set()
        run = unittest.TestCase.run

        def run_noted(test: unittest.TestCase, *args: Any, **kwargs: Any) -> Any:
            self._have_run.add(type(test).__name__)
            return run(test, *args, **kwargs)

        unittest.TestCase.run = run_noted  # type: ignore[method-assign,assignment]

    def _is_left(self, name: str, value: Any) -> bool:
        """By pytest's rules. What the script uses by name is its own business."""
        if getattr(value, "__module__", None) != "__main__":
            return False
        if not isinstance(value, type):
            return callable(value) and name.startswith("test") and name not in self._used
        has_tests = any(key.startswith("test") for key in dir(value))
        if issubclass(value, unittest.TestCase):
            return has_tests and name not in self._have_run
        return has_tests and name.startswith("Test") and value.__init__ is object.__init__

    def run_the_rest(self, module: types.ModuleType) -> None:
        left = {name: value for name, value in vars(module).items() if self._is_left(name, value)}
        if not left:
            return
        if importlib.util.find_spec("pytest"):
            # Else pytest would run the top of the file once more.
            sys.modules.setdefault(self._path.stem, module)
            self._run_by_pytest(left)
        else:
            suite = unittest.TestSuite(t for item in left.items() for t in self._as_cases(*item))
            unittest.TextTestRunner(io.StringIO()).run(suite)

    def _as_cases(self, name: str, value: Any) -> Iterator[unittest.TestCase | unittest.TestSuite]:
        if isinstance(value, type) and issubclass(value, unittest.TestCase):
            yield unittest.defaultTestLoader.loadTestsFromTestCase(value)
        elif isinstance(value, type) or inspect.signature(value).parameters:
            self._skipped(name, "it needs pytest, which this Python lacks")
        else:
            yield unittest.FunctionTestCase(value)

    def _run_by_pytest(self, names: dict[str, Any]) -> None:
        complaints, skipped = self._complaints, self._skipped

        class Plugin:
            def pytest_collection_modifyitems(self, items: list[Any]) -> None:
                items[:] = [x for x in items if (x.cls or x.function).__name__ in names]

            def pytest_exception_interact(self, node: Any, call: Any) -> None:
                complaints.add(call.excinfo.value, node.name)

            def pytest_runtest_logreport(self, report: Any) -> None:
                if report.skipped and not hasattr(report, "wasxfail"):
                    skipped(report.head_line, report.longrepr[-1].removeprefix("Skipped: "))

        options = ["-q", "-s", "--assert=plain", "--tb=no", "-o", "addopts=", "-pno:cacheprovider"]
        pytest = importlib.import_module("pytest")
        code = pytest.main([str(self._path), *options], plugins=[Plugin()])
        if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            skipped(", ".join(names), f"pytest ended with {pytest.ExitCode(code).name}")
