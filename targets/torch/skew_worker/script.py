"""Runs a user's script as `python script.py` would, in a forked copy of the warm worker."""

import ast
import os
import random
import shutil
import sys
import tempfile
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from .forks import describe_ending, fork, wait_for
from .intercept import Channel, Interceptor
from .observe import Json

_LENIENT = "__skew_has_seen_a_call__"


class _SoftenAsserts(ast.NodeTransformer):
    """In the code that drives the script, so that its own verdict does not hide later calls."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # One with arguments or decorators may be what is compiled.
        parameters = [argument.arg for argument in node.args.args]
        drives = node.name.startswith(("main", "test")) and parameters in ([], ["self"])
        return self.generic_visit(node) if drives and not node.decorator_list else node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        lenient = ast.Call(ast.Name(_LENIENT, ast.Load()), [], [])
        node.test = ast.BoolOp(ast.Or(), [node.test, lenient])
        return node


def _soften_assert_close(is_lenient: Callable[[], bool]) -> None:
    strict = torch.testing.assert_close

    def assert_close(*args: Any, **kwargs: Any) -> None:
        try:
            strict(*args, **kwargs)
        except AssertionError:
            if not is_lenient():
                raise

    torch.testing.assert_close = assert_close


def _describe(error: BaseException, path: Path) -> Json:
    if isinstance(error, SystemExit):
        return {"type": "SystemExit", "message": str(error.code)} if error.code else {}
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    return {
        "type": type(error).__name__,
        "message": str(error).encode(errors="replace").decode(),
        "line": lines[-1] if lines else getattr(error, "lineno", None) or 0,
        "package": error.name or "" if isinstance(error, ModuleNotFoundError) else "",
    }


def _run(channel: Channel, request: Json, cache: str) -> None:
    path = Path(os.fsdecode(bytes(request["path"])))
    # A process that has touched a GPU cannot fork.
    os.environ.update(TORCHINDUCTOR_CACHE_DIR=cache, CUDA_VISIBLE_DEVICES="")
    sys.argv = [str(path), *request["arguments"]]
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True
    # A script is run several times, and must make the same data each time.
    random.seed(0)
    torch.default_generator.manual_seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
    interceptor = Interceptor(channel, request, path, cache)
    _soften_assert_close(interceptor.is_between_calls)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update({"__file__": str(path), _LENIENT: interceptor.is_between_calls})
    ending: Json = {}
    try:
        tree = _SoftenAsserts().visit(ast.parse(path.read_bytes(), str(path)))
        code = compile(ast.fix_missing_locations(tree), str(path), "exec", dont_inherit=True)
        exec(code, vars(module))
    except BaseException as error:  # noqa: BLE001
        ending = _describe(error, path)
    channel.send({"ended": ending, **interceptor.tally()})


def run_script(channel: Channel, folder: Path, request: Json) -> Json:
    """Each run starts with empty graph caches."""
    cache = tempfile.mkdtemp(dir=folder)
    code = wait_for(fork(lambda: _run(channel, request, cache)))
    shutil.rmtree(cache, ignore_errors=True)
    return describe_ending(code)
