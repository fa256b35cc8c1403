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
import threading
import types
from pathlib import Path

import torch

from .. import compat
from ..channel import DESCRIPTOR, Channel
from ..compat import inductor
from ..gpus import hide_gpus
from ..observe import Json
from ..switches import switch_off
from .forks import describe_ending, fork, leave, live_as_child, wait_for
from .guard import Guard
from .hints import may_use_inductor, names_backward, names_gpu
from .intercept import Interceptor
from .omissions import Omissions
from .own_checks import FORGIVE, Complaints, SoftenAsserts
from .pristine import Pristine
from .replicas import Errand, Replicas
from .tests import Tests


def _set_the_scene(request: Json, path: Path) -> None:
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = request["cache"]
    if not request["gpu"]:
        hide_gpus()
    sys.argv = [str(path), *request["arguments"]]
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = not sys.pycache_prefix  # None goes into the user's folders.
    # A script is run several times, and must make the same data each time.
    random.seed(0)
    torch.default_generator.manual_seed(0)
    if request["gpu"]:
        torch.cuda.manual_seed_all(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
    if request["eager_numbers"]:
        compat.draw_as_eager_does()


def _run(channel: Channel, request: Json, part: Replicas | Errand | None) -> Json:
    """Returns how the script ended."""
    path = Path(os.fsdecode(bytes(request["path"])))
    _set_the_scene(request, path)
    omissions = Omissions(Path(request["cache"]))
    interceptor = Interceptor(channel, request, path, omissions, part)
    omissions.watch(interceptor.is_inside_call)
    if request["ledger"]:
        Guard(Path(request["ledger"]), request["is_edited"], Path(request["cache"]).parent)

    def skipped(test: str, why: str) -> None:
        omissions.add(f"the test {test}: it is skipped ({why})")

    complaints = Complaints(path, interceptor.is_between_calls)
    complaints.watch(skipped)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module)["__file__"] = str(path)
    process = os.getpid()
    try:
        tree = ast.parse(path.read_bytes(), str(path))
        if request["offer_gpu"] and names_gpu(tree):
            return {"again": {"gpu": True}}
        is_cold = request["compiles"] and request["halts"] and not request["warm"]
        if is_cold and may_use_inductor(tree, request["backend"]):
            return {"again": {"inductor": True}}
        request["names_backward"] = names_backward(tree)
        tests = Tests(path, tree, complaints, skipped)
        if request["lenient"]:
            vars(module)[FORGIVE] = complaints.forgive
            tree = ast.fix_missing_locations(SoftenAsserts().visit(tree))
            complaints.soften_assert_close()
        try:
            exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))
        except SystemExit as error:
            if error.code:
                raise
        if os.getpid() == process:
            tests.run_the_rest(module)
    except BaseException as error:  # noqa: BLE001
        complaints.add(error)
    if os.getpid() != process:
        leave(1 if complaints.all() else 0)  # The script has forked.
    threading._shutdown()  # type: ignore[attr-defined]
    return {
        "complaints": complaints.all(),
        "unchecked": omissions.all(),
        **interceptor.tally(),
    }


def run_on_gpu(request: Json) -> None:
    """The whole of a new Python's work."""
    channel = Channel()

    def run_replica(errand: Errand) -> int:
        _run(channel, request, errand)
        return 1  # It never came to the call.

    def run_original() -> None:
        if request["switches"]:
            switch_off(**request["switches"])
        replicas = None if request["in_place"] else Replicas(run_replica, Path(request["cache"]))
        channel.send(_run(channel, request, replicas))

    live_as_child(run_original)


def _keep_only_kernels(cache: Path) -> None:
    """They are filed by their source and flags, so none can stand in for another."""
    for entry in cache.iterdir():
        if not entry.is_dir():
            entry.unlink()
        elif not inductor.holds_kernels(entry):
            shutil.rmtree(entry, ignore_errors=True)


def run_script(channel: Channel, folder: Path, pristine: Pristine, request: Json) -> Json:
    """Each run starts with empty graph caches."""
    cache = folder / "scripts"
    cache.mkdir(exist_ok=True)
    request["cache"] = str(cache)

    def run_in_copy() -> None:
        pristine.restore()
        channel.send(_run(channel, request, None))

    if request["gpu"]:
        start = (
            "import json, sys; sys.path, *given = json.loads(sys.argv[1]); import torch; "
            f"from {__name__} import run_on_gpu; run_on_gpu(*given)"
        )
        code = subprocess.call(
            [sys.executable, "-c", start, json.dumps([sys.path, request])],
            pass_fds=[DESCRIPTOR],
        )
    else:
        code = wait_for(fork(run_in_copy))
    _keep_only_kernels(cache)
    return describe_ending(code)
