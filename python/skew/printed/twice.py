"""A script with no check of its own is run twice by its reproducer, and one thing compared."""

import contextlib
import copy
import functools
import inspect
import runpy
import sys
from collections.abc import Callable
from typing import Any
from unittest import mock

import torch


def watched(original: Any, function: Any, look: str, seen: list[Any]) -> Callable[..., Any]:
    """After each call, `look` is evaluated among the names that the call can see."""
    owner = getattr(original, "__self__", original)
    body = getattr(owner, "forward", original)

    def call(*args: Any, **kwargs: Any) -> Any:
        if torch.compiler.is_compiling():
            return function(*args, **kwargs)
        seen.append("raises")
        result = function(*args, **kwargs)
        names = globals() | sys._getframe(1).f_globals | {"self": owner, "args": args}
        with contextlib.suppress(TypeError, ValueError):
            names |= inspect.signature(body).bind(*args, **kwargs).arguments
            names |= inspect.getclosurevars(body).nonlocals
        seen[-1] = "not there"
        with contextlib.suppress(Exception):
            seen[-1] = eval(look, names | {"result": result})
        return result

    return call


def watch_compile(compiles: bool, look: str, seen: list[Any]) -> Any:
    real = torch.compile

    def compile(model: Any = None, **options: Any) -> Any:
        if model is None:
            return functools.partial(compile, **options)
        made: Any = real(model, **options)
        if sys._getframe(1).f_globals["__name__"].startswith("torch._"):
            return made
        if not isinstance(made, torch.nn.Module):
            return watched(model, made if compiles else model, look, seen)
        vars(made)["forward"] = watched(model, made.forward if compiles else model, look, seen)
        return made

    return mock.patch("torch.compile", compile)


def watch_export(compiles: bool, look: str, seen: list[Any]) -> Any:
    stack, modules = contextlib.ExitStack(), []
    real_export = torch.export.export

    def export(module: Any, *args: Any, **kwargs: Any) -> Any:
        modules.append(copy.deepcopy(module))
        try:
            return real_export(module if compiles else copy.deepcopy(module), *args, **kwargs)
        finally:
            seen.append([type(x) for x in module.buffers()])

    def watch_maker(owner: Any, name: str) -> None:
        real = getattr(owner, name)

        def make(*args: Any, **kwargs: Any) -> Any:
            made = real(*args, **kwargs)
            if sys._getframe(1).f_globals["__name__"] != "__main__":
                return made
            return watched(modules[-1], made if compiles else modules[-1], look, seen)

        stack.enter_context(mock.patch.object(owner, name, make))

    stack.enter_context(mock.patch("torch.export.export", export))
    watch_maker(torch.export.ExportedProgram, "module")
    watch_maker(__import__("torch._inductor")._inductor, "aoti_load_package")
    return stack


def shown(value: Any) -> Any:
    """It leaves out the numbers that rounding can move, and addresses."""
    if isinstance(value, dict):
        return type(value).__name__, [(shown(key), shown(x)) for key, x in value.items()]
    if isinstance(value, (list, tuple)):
        return type(value).__name__, [shown(x) for x in value]
    is_vague = isinstance(value, (torch.Tensor, float)) or " at 0x" in repr(value)
    return type(value).__name__ if is_vague else repr(value)


def numbers(value: Any) -> torch.Tensor:
    return torch.as_tensor(value).detach().clone()


def tensors_in(value: Any) -> list[torch.Tensor]:
    return [x for x in torch.utils._pytree.tree_leaves(value) if isinstance(x, torch.Tensor)]


def sharing(*values: Any) -> list[int]:
    addresses = [x.untyped_storage().data_ptr() for x in tensors_in(values)]
    return [addresses.index(address) for address in addresses]


def gradient(result: Any, leaf: torch.Tensor) -> Any:
    """Of a fixed weighting of the results, or else the one that the call has left."""
    roots = [y for y in tensors_in(result) if y.requires_grad]
    weights = [((torch.arange(y.numel()) % 7 - 2.5) / 2).view(y.shape).to(y) for y in roots]
    with torch.autocast(leaf.device.type, enabled=False):
        return torch.autograd.grad(roots, [leaf], weights)[0] if roots else numbers(leaf.grad)


def run_twice(watch: Any, look: str, bound: float) -> int:
    runs: list[list[Any]] = [[], []]
    for compiles in (False, True):
        with watch(compiles, look, runs[compiles]), contextlib.suppress(Exception, SystemExit):
            runpy.run_path(__file__, {"IS_WATCHED": True}, "__main__")
    for want, got in zip(*runs, strict=False):
        if torch.is_tensor(want) and torch.is_tensor(got):
            is_alike = (want.shape, want.dtype) == (got.shape, got.dtype)
            agree = is_alike and torch.allclose(got, want, 0, bound, equal_nan=True)
        else:
            agree = type(want) is type(got) and want == got
        if not agree:
            print(f"{look}\n  eager    {want}\n  compiled {got}")
            return 1
    return 0
