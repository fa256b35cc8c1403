"""Runs a user's script as `python script.py` would, in a forked copy of the warm worker.

A GPU does not survive a fork, so a script that gets one has a new Python instead.
"""

import ast
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from .channel import DESCRIPTOR, Channel
from .forks import describe_ending, fork, live_as_child, wait_for
from .intercept import Interceptor
from .observe import Json
from .replicas import Errand, Replicas
from .switches import switch_off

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


def _run(channel: Channel, request: Json, cache: str, part: Replicas | Errand | None) -> Json:
    """Returns how the script ended."""
    path = Path(os.fsdecode(bytes(request["path"])))
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = cache
    if not request["gpu"]:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    sys.argv = [str(path), *request["arguments"]]
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True
    # A script is run several times, and must make the same data each time.
    random.seed(0)
    torch.default_generator.manual_seed(0)
    if request["gpu"]:
        torch.cuda.manual_seed_all(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
    interceptor = Interceptor(channel, request, path, cache, part)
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
    return {"ended": ending, **interceptor.tally()}


def run_on_gpu(request: Json, cache: str) -> None:
    """The whole of a new Python's work."""
    channel = Channel.open()

    def run_replica(errand: Errand) -> int:
        _run(channel, request, cache, errand)
        return 1  # It never came to the call.

    def run_original() -> None:
        if request["switches"]:
            switch_off(**request["switches"])
        channel.send(_run(channel, request, cache, Replicas(run_replica, Path(cache))))

    live_as_child(run_original)


def run_script(channel: Channel, folder: Path, request: Json) -> Json:
    """Each run starts with empty graph caches."""
    cache = tempfile.mkdtemp(dir=folder)
    if request["gpu"]:
        start = (
            "import json, sys; sys.path, *given = json.loads(sys.argv[1]); import torch; "
            f"from {__name__} import run_on_gpu; run_on_gpu(*given)"
        )
        # Asking the driver itself whether there is a GPU would already spoil the forks.
        code = subprocess.call(
            [sys.executable, "-c", start, json.dumps([sys.path, request, cache])],
            pass_fds=[DESCRIPTOR],
            env=os.environ | {"PYTORCH_NVML_BASED_CUDA_CHECK": "1"},
        )
    else:
        code = wait_for(fork(lambda: channel.send(_run(channel, request, cache, None))))
    shutil.rmtree(cache, ignore_errors=True)
    return describe_ending(code)
