"""Turns calls of a live function into a script, and has `skew reduce` reduce that."""

import contextlib
import importlib
import io
import itertools
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from .. import compat
from ..observe import Json
from ..program import command_name, launch
from ..scripts.call import autocast_now
from ..scripts.reachable import is_installed

# The earlier ones decide only what is compiled, and Dynamo gives up after so many shapes.
_MOST_CALLS = 8

_HEAD = """\
import sys

import torch

sys.path += {path!r}
{config}
torch.set_float32_matmul_precision({precision!r})
torch.set_default_dtype({dtype})
function, keywords, args, kwargs = torch.load({file!r}, weights_only=False)
compiled = torch.compile(function, **keywords)
"""
_CALL = """\
with torch.set_grad_enabled({grad}){autocast}:
    result = compiled(*{args}, **{kwargs})
"""
_BACKWARD = """\
roots = [y for y in {pytree}.tree_leaves(result) if getattr(y, "requires_grad", False)]
torch.autograd.backward(roots, [torch.ones_like(y) for y in roots])
"""


def _users_modules(things: Any) -> list[Any]:
    modules = {sys.modules.get(getattr(thing, "__module__", "")) for thing in things}
    return [x for x in modules if x and not is_installed(getattr(x, "__file__", None) or "<")]


def _pickled(content: Any, by_value: list[Any]) -> bytes:
    """Lambdas, closures and a notebook's functions too. Tensors go on sharing their memory."""
    cloudpickle: Any = importlib.import_module("cloudpickle")
    file = io.BytesIO()
    with contextlib.ExitStack() as registered:
        for module in by_value:
            cloudpickle.register_pickle_by_value(module)
            registered.callback(cloudpickle.unregister_pickle_by_value, module)
        torch.save(content, file, pickle_module=cloudpickle)
    return file.getvalue()


def _new_folders(name: str) -> Iterator[Path]:
    yield Path(name)
    yield from (Path(f"{name}-{number}") for number in itertools.count(2))


def spare_folder(name: str) -> Path:
    """It is made, so that no other process takes it."""
    for folder in _new_folders(name):
        with contextlib.suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
    return folder


class Bundle:
    """The function is kept as it was before its latest call."""

    def __init__(self, function: Any, keywords: Json) -> None:
        self._function, self._keywords = compat.uncompiled(function), keywords
        self._calls: list[tuple[bytes, Json]] = []
        self._head: Json = {}
        self._problem = "it was never called"

    def _pickled(self, content: Any) -> bytes:
        """A test's module cannot always be imported by its name, so then it goes along."""
        own = _users_modules([self._function])
        return _pickled(content, [x for x in own if "test" in x.__name__])

    def add_call(self, args: Any, kwargs: Json, backward: bool) -> None:
        try:
            content = self._pickled((self._function, self._keywords, args, kwargs))
        except Exception as error:  # noqa: BLE001
            self._calls, self._problem = [], f"the call cannot be pickled: {error}"
            return
        casts = (part.split(":") for part in autocast_now().split())
        modes = {
            "grad": torch.is_grad_enabled(),
            "autocast": "".join(f", torch.autocast({x!r}, torch.{dtype})" for x, dtype in casts),
            "backward": backward and torch.is_grad_enabled(),
        }
        self._calls = [*self._calls[1 - _MOST_CALLS :], (content, modes)]
        self._head = {
            "config": compat.changed_config_as_source(),
            "precision": torch.get_float32_matmul_precision(),
            "dtype": torch.get_default_dtype(),
        }

    def _write_script(self, folder: Path, path: list[str]) -> Path:
        files = [str(folder / f"call-{number + 1}.pt") for number in range(len(self._calls))]
        text = _HEAD.format(path=path, file=files[-1], **self._head)
        for file, (content, modes) in zip(files, self._calls, strict=True):
            with open(file, "xb") as stream:
                stream.write(content)
            given = ("args", "kwargs")
            if file != files[-1]:
                text += f"earlier = torch.load({file!r}, weights_only=False)\n"
                given = ("earlier[2]", "earlier[3]")
            text += _CALL.format(args=given[0], kwargs=given[1], **modes)
        if self._calls[-1][1]["backward"]:
            text += _BACKWARD.format(pytree=compat.tree_leaves.__module__)
        script = folder / "call.py"
        with script.open("x", encoding="utf-8") as stream:
            stream.write(text)
        return script

    def _write_prelude(self, folder: Path, path: list[str]) -> Path | None:
        """It imports the user's modules that have put something into Inductor's tables."""
        names = {x.__name__ for x in _users_modules(compat.lowerings_and_decompositions())}
        if not (names := names - {"__main__"}):
            return None
        prelude = folder / "patches.py"
        imports = "".join(f"importlib.import_module({name!r})\n" for name in sorted(names))
        with prelude.open("x", encoding="utf-8") as stream:
            stream.write(f"import importlib\nimport sys\n\nsys.path += {path!r}\n{imports}")
        return prelude

    def reduce(self, out: Path | None, prelude: Path | None, seconds: float | None) -> Path:
        if not self._calls:
            raise ValueError(self._problem)
        program, variables = launch()
        folder = (out or spare_folder("skew-out/reduced")).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.glob("call*")) or (folder / "finding.json").exists():
            raise ValueError(f"{folder} holds an earlier reduction; give another `out`")
        path = [x for x in (str(Path(x).absolute()) for x in sys.path) if not is_installed(x)]
        command = ["reduce", str(self._write_script(folder, path)), "--out", str(folder)]
        if prelude := prelude or self._write_prelude(folder, path):
            command += ["--prelude", str(prelude)]
        command += ["--time", f"{seconds}s"] if seconds else []
        ending = subprocess.run(
            [command_name(program), *command],
            executable=program,
            env=variables,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if not (folder / "finding.json").exists():
            raise ValueError(
                f"{ending.stderr.rpartition('skew: ')[2].strip()}\nIt runs in a new process, so "
                "changes that this one has made to PyTorch may need a prelude."
            )
        return folder

    @staticmethod
    def facts_in(folder: Path) -> Json:
        return dict(json.loads((folder / "finding.json").read_text(encoding="utf-8")))
