"""Stands in for torch.export and AOTInductor, so that each step and each call can be checked.

An exported program is held to its module as that was at the time of the export: its twin.
"""

import contextlib
import copy
import dataclasses
import functools
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch

from .. import compat
from .call import Call, autocast_now
from .contents import digest
from .guard import announce_write
from .omissions import Omissions
from .places import definition_of
from .reachable import is_library, plain_tensors, reachable
from .sites import AOTI, EXPORT, Site

Tensors = dict[str, torch.Tensor]
_TWIN = "skew_twin"


class Checker(Protocol):
    def new_site(self, original: Any, compiled: Any, backend: str, source: str) -> Site: ...
    def on_call(self, site: Site, args: Any, kwargs: Any) -> Any: ...
    def is_inside_call(self) -> bool: ...


def _state_of(module: torch.nn.Module) -> Tensors:
    parameters = module.named_parameters(remove_duplicate=False)
    return {**dict(parameters), **dict(module.named_buffers(remove_duplicate=False))}


def _copied(tree: Any) -> Any:
    return compat.tree_map_only(torch.Tensor, lambda x: x.detach().clone(), tree)


def _signature(args: Any, kwargs: Any, *aspects: str) -> list[Any]:
    def aspect_of(tensor: torch.Tensor, name: str) -> Any:
        return tensor.stride() if name == "stride" else getattr(tensor, name)

    leaves = compat.tree_leaves((args, sorted((kwargs or {}).items())))
    return [[aspect_of(x, name) for name in aspects] for x in leaves if torch.is_tensor(x)]


def _content_of(file: Any) -> str:
    with contextlib.suppress(OSError, AttributeError):
        is_path = isinstance(file, (str, os.PathLike))
        return digest(Path(file).read_bytes() if is_path else file.getvalue())
    return ""


def _leaks(module: torch.nn.Module) -> str:
    names = [name for name, x in _state_of(module).items() if compat.is_fake(x)]
    return f"a module with a fake tensor as {', '.join(names)}" if names else "a usable module"


@dataclass(frozen=True)
class Twin:
    module: torch.nn.Module
    source: str
    program: Any
    graph: str
    autocast: str
    has_named_sizes: bool  # So export promises their whole ranges, as it does not for `Dim.AUTO`.
    surroundings: Call  # It tells whether the globals and closures are still what was exported.

    def __deepcopy__(self, _: Any) -> "Twin":
        return self

    def with_own_tensors(self) -> "Twin":
        module = copy.deepcopy(self.module)
        return dataclasses.replace(self, module=module, surroundings=Call(module, (), {}))

    def obstacle(self, args: Any, kwargs: Any) -> str | None:
        """Why the module says nothing of this call."""
        if self.surroundings.changes(tensors=False):
            return "the script has changed what the module uses since the export"
        if autocast_now() != self.autocast:
            return "they are made under another autocast than the export"
        examples = self.program.example_inputs
        is_alike = _signature(args, kwargs, "dtype") == _signature(*examples, "dtype")
        if not is_alike or not compat.fits_export(self.program, args, kwargs):
            return "their inputs are not of the kind that was exported"
        return None

    def must_take(self, args: Any, kwargs: Any) -> bool:
        """For inputs that are of the kind that was exported."""
        examples = self.program.example_inputs
        tensors = filter(torch.is_tensor, compat.tree_leaves((args, kwargs, examples)))
        if self.has_named_sizes and all(x.is_contiguous() for x in tensors):
            return True
        return _signature(args, kwargs, "shape", "stride") == _signature(
            *examples, "shape", "stride"
        )

    def run_on(self, state: Tensors, args: Any, kwargs: Any) -> Any:
        """Export turns the assignment of a buffer into a write to it."""
        given = {name: state[name] for name in _state_of(self.module) if name in state}
        # What a call does to the module's other attributes is no part of the program.
        tensors = plain_tensors(reachable([("self", self.module)])).values()
        module = copy.deepcopy(self.module, {id(x): x for x in tensors})
        result = torch.func.functional_call(module, given, args, kwargs, tie_weights=False)
        for name, tensor in given.items():
            if tensor is not state[name]:
                state[name].detach().copy_(tensor)
        return result


class Exports:
    def __init__(self, checker: Checker, omissions: Omissions) -> None:
        self._checker, self._omissions = checker, omissions
        self._files: dict[str, Twin] = {}
        for owner, name, stand_in in (
            (torch.export, "export", self._export),
            (torch.export, "save", self._save),
            (torch.export, "load", self._load),
            (torch.export.ExportedProgram, "run_decompositions", self._decompose),
            (torch.export.ExportedProgram, "module", self._module),
            (compat.AOTI_HOME, "aoti_compile_and_package", self._package),
            (compat.AOTI_HOME, "aoti_load_package", self._load_package),
        ):
            self._replace(owner, name, stand_in)

    def _replace(self, owner: Any, name: str, stand_in: Callable[..., Any]) -> None:
        real = getattr(owner, name)

        @functools.wraps(real)
        def replaced(*args: Any, **kwargs: Any) -> Any:
            caller = sys._getframe(1).f_globals.get("__name__")
            if is_library(caller) or self._checker.is_inside_call():
                return real(*args, **kwargs)
            return stand_in(real, *args, **kwargs)

        setattr(owner, name, replaced)

    def _step(
        self,
        backend: str,
        source: str,
        work: Callable[[], Any],
        expected: Any = None,
        seen: Callable[[Any], Any] = lambda _: None,
    ) -> list[Any]:
        """The result of `work`, or nothing if compilation is off. `seen` must give `expected`."""
        results: list[Any] = []

        def compiled() -> Any:
            results.append(work())
            return seen(results[-1])

        site = self._checker.new_site(lambda: _copied(expected), compiled, backend, source)
        self._checker.on_call(dataclasses.replace(site, may_decline=backend == EXPORT), (), {})
        return results

    def _twin_of(self, program: Any) -> Twin | None:
        twin: Twin | None = vars(program).get(_TWIN)
        if twin is None or twin.graph != str(program.graph):
            self._omissions.add("an exported program: it is edited, or was not exported here")
            return None
        return twin

    def _adopt(self, program: Any, twin: Twin) -> Any:
        vars(program)[_TWIN] = dataclasses.replace(twin, program=program, graph=str(program.graph))
        return program

    def _export(self, real: Any, mod: Any, *args: Any, **kwargs: Any) -> Any:
        shared = {id(x): x for x in plain_tensors(reachable([("self", mod)])).values()}
        try:
            module, spare = (copy.deepcopy(mod, dict(shared)) for _ in range(2))
            before = _leaks(mod)
        except Exception:  # noqa: BLE001
            return real(mod, *args, **kwargs)  # Each use of the result is an omission.
        errors: list[Exception] = []

        def work() -> Any:
            try:
                return real(mod, *args, **kwargs)
            except Exception as error:
                if _leaks(mod) == before:
                    raise
                errors.append(error)

        source = definition_of(mod)
        results = self._step(EXPORT, source, work, before, lambda _: _leaks(mod))
        if errors:
            raise errors[0]
        program = results[0] if results else real(spare, *args, **kwargs)
        shapes = [*args[2:], kwargs.get("dynamic_shapes")]
        is_open = re.search("AUTO|DYNAMIC", repr(shapes)) or not all(
            isinstance(x, (dict, list, tuple, type(None))) for x in shapes
        )
        is_named = not is_open and not kwargs.get("prefer_deferred_runtime_asserts_over_guards")
        twin = Twin(module, source, None, "", autocast_now(), is_named, Call(module, (), {}))
        return self._adopt(program, twin)

    def _decompose(self, real: Any, program: Any, *args: Any, **kwargs: Any) -> Any:
        work = functools.partial(real, program, *args, **kwargs)
        if not (twin := self._twin_of(program)):
            return work()
        return self._adopt((self._step(EXPORT, twin.source, work) or [work()])[0], twin)

    def _save(self, real: Any, ep: Any, f: Any, *args: Any, **kwargs: Any) -> None:
        announce_write(f)
        work = functools.partial(real, ep, f, *args, **kwargs)
        twin = self._twin_of(ep)
        if not twin or not self._step(EXPORT, twin.source, work):
            work()
        if twin and (content := _content_of(f)):
            self._files[content] = twin.with_own_tensors()

    def _load(self, real: Any, f: Any, *args: Any, **kwargs: Any) -> Any:
        work = functools.partial(real, f, *args, **kwargs)
        if not (twin := self._files.get(_content_of(f))):
            return work()
        saved = {n: x for n, x in _state_of(twin.module).items() if n in twin.program.state_dict}

        def seen(program: Any) -> Any:
            return _copied({name: program.state_dict.get(name) for name in saved})

        results = self._step(EXPORT, twin.source, work, saved, seen)
        return self._adopt((results or [work()])[0], twin)

    def _checked(self, twin: Twin, site: Site, is_edited: Callable[[], bool]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            if torch.compiler.is_compiling():
                return site.compiled(*args, **kwargs)
            why = "the script has edited it" if is_edited() else twin.obstacle(args, kwargs)
            if why:
                self._omissions.add(f"calls of what line {site.line} loads: {why}")
                return site.compiled(*args, **kwargs)
            may_decline = not twin.must_take(args, kwargs)
            return self._checker.on_call(
                dataclasses.replace(site, may_decline=may_decline), args, kwargs
            )

        return call

    def _module(self, real: Any, program: Any, *args: Any, **kwargs: Any) -> Any:
        module = real(program, *args, **kwargs)
        if twin := self._twin_of(program):

            def original(*args: Any, **kwargs: Any) -> Any:
                return twin.run_on(_state_of(module), args, kwargs)

            def compiled(*args: Any, **kwargs: Any) -> Any:
                return type(module).forward(module, *args, **kwargs)

            vars(original)["skew_original"] = _state_of(module)
            code, site = (
                module.code,
                self._checker.new_site(original, compiled, EXPORT, twin.source),
            )
            vars(module)["forward"] = self._checked(twin, site, lambda: module.code != code)
        return module

    def _package(self, real: Any, exported_program: Any, *args: Any, **kwargs: Any) -> Any:
        announce_write(kwargs.get("package_path"))
        work = functools.partial(real, exported_program, *args, **kwargs)
        if not (twin := self._twin_of(exported_program)):
            return work()
        results = self._step(AOTI, twin.source, work)
        # With compilation off, nothing is built, and the package is known by its name.
        package = results[0] if results else kwargs.get("package_path") or "model.pt2"
        self._files[_content_of(package) if results else str(package)] = twin.with_own_tensors()
        return package

    def _load_package(self, real: Any, path: Any, *args: Any, **kwargs: Any) -> Any:
        is_built = str(path) not in self._files
        if not (packed := self._files.get(_content_of(path) if is_built else str(path))):
            self._omissions.add("an AOTInductor package: it was not made of an export here")
            return real(path, *args, **kwargs)
        twin = packed.with_own_tensors()
        state = _state_of(twin.module)
        runner: Any = real(path, *args, **kwargs) if is_built else torch.nn.Identity()
        kind, runner.is_edited = type(runner), False

        # A package promises values. Its results have no gradients, and are not views.
        def original(*args: Any, **kwargs: Any) -> Any:
            with torch.no_grad():
                return _copied(twin.run_on(state, args, kwargs))

        def compiled(*args: Any, **kwargs: Any) -> Any:
            spare = _copied((args, kwargs))
            result = kind.__call__(runner, *args, **kwargs)
            if any(True for _ in twin.module.buffers()):
                original(*spare[0], **spare[1])  # The package has its own buffers.
            return _copied(result)

        vars(original)["skew_original"] = ()
        site = self._checker.new_site(
            original, compiled if is_built else original, AOTI, twin.source
        )
        checked = self._checked(twin, site, lambda: runner.is_edited)

        class Checked(kind):  # type: ignore[misc,valid-type]
            def __call__(self, *args: Any, **kwargs: Any) -> Any:
                return checked(*args, **kwargs)

            def load_constants(self, *args: Any, **kwargs: Any) -> None:
                self.is_edited = True
                super().load_constants(*args, **kwargs)

        runner.__class__ = Checked
        return runner
