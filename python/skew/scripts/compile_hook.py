"""Stands in for torch.compile, so that each call of a compiled function can be checked."""

import functools
import sys
import types
from typing import Any, Protocol

import torch

from .. import compat
from ..observe import Json
from .omissions import Omissions
from .places import definition_of
from .sites import Site


class Watcher(Protocol):
    def keywords_for(self, keywords: Json) -> Json: ...
    def new_site(self, original: Any, compiled: Any, backend: Any, source: str) -> Site: ...
    def on_call(self, site: Site, args: Any, kwargs: Any) -> Any: ...


def is_pytorchs_own(caller: types.FrameType) -> bool:
    """`torch.cond` and others compile their operands even in eager code."""
    module = caller.f_globals.get("__name__", "")
    return module.startswith("torch.") and module not in (
        "torch.nn.modules.module",
        "torch.compiler",
    )


def past_hook(compile: Any) -> Any:
    return getattr(getattr(compile, "__self__", None), "real_compile", compile)


def compile_as(model: Any, keywords: Json) -> Any:
    # torch.compile takes entries out of the options.
    options: Json = {"options": dict(keywords["options"])} if keywords.get("options") else {}
    return past_hook(torch.compile)(model, **keywords | options)


class CompileHook:
    def __init__(self, watcher: Watcher, omissions: Omissions) -> None:
        self._watcher, self._omissions = watcher, omissions
        self.real_compile = torch.compile
        torch.compile = self._intercept_compile
        self._optimize = compat.replace_optimize(self._intercept_optimize)
        compat.on_copying_compiled_modules(self._notice_calls_of)

    def _notice_calls_of(self, copy: torch.nn.Module) -> None:
        forward = copy.forward

        @functools.wraps(forward)
        def noticed(*args: Any, **kwargs: Any) -> Any:
            if not torch.compiler.is_dynamo_compiling():
                self._omissions.add("calls of a compiled module's copy: compile the copy itself")
            return forward(*args, **kwargs)

        vars(copy)["forward"] = noticed

    def _intercept_optimize(self, *args: Any, **keywords: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] == "torch":
            return self._optimize(*args, **keywords)
        if own := keywords.keys() - {"backend", "nopython", "dynamic", "disable"}:
            self._omissions.add(f"what optimize makes with {min(own)}: torch.compile lacks that")
            return self._optimize(*args, **keywords)
        keywords["fullgraph"] = keywords.pop("nopython", False)
        keywords |= dict(zip(["backend"], args, strict=False))
        return functools.partial(self._intercept_compile, **keywords)

    def _intercept_compile(self, model: Any = None, **keywords: Any) -> Any:
        if model is None:
            return functools.partial(self._intercept_compile, **keywords)
        caller = sys._getframe(1)
        if is_pytorchs_own(caller) or keywords.get("disable"):
            return self.real_compile(model, **keywords)
        if isinstance(model, type):
            self._omissions.add(f"the class {model.__name__}: it is compiled as a whole")
            return self.real_compile(model, **keywords)
        keywords = {name: value for name, value in keywords.items() if value is not None}
        keywords = self._watcher.keywords_for({"backend": "inductor"} | keywords)
        result = compile_as(model, keywords)
        is_module = isinstance(result, torch.nn.Module)
        compiled = result.forward if is_module else result
        site = self._watcher.new_site(model, compiled, keywords["backend"], definition_of(model))
        site.keywords.update(keywords)

        @functools.wraps(compiled)
        def intercepted(*args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            if torch.compiler.is_dynamo_compiling():
                return model(*args, **kwargs)
            return self._watcher.on_call(site, args, kwargs)

        vars(intercepted)["skew_original"] = model
        compat.pass_for_compiled(intercepted)
        if not is_module:
            return intercepted
        vars(result)["forward"] = intercepted
        return result
