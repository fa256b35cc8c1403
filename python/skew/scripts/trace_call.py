"""Runs a call under the tracer, in one of three ways. It changes the call, so it needs a copy."""

import contextlib
import dis
import functools
import re
import sys
import types
from collections.abc import Iterator
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from .. import compat, precision
from ..observe import Json
from .call import Call
from .flex import traced_attention
from .traced_numbers import Origin, plain, traced
from .tracer import Tracer
from .triton_kernels import watch_launches

_LEAVES_PYTORCH = {
    "numpy": "NumPy",
    "__array__": "NumPy",
    "tolist": "tolist()",
    "data_ptr": "data_ptr()",
    "__float__": "float() of a tensor",
    "__int__": "int() of a tensor",
    "register_hook": "a hook on a tensor",
}


def _numbers_in(value: Any) -> Iterator[Any]:
    if isinstance(value, slice):
        value = (value.start, value.stop, value.step)
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _numbers_in(item)
    elif type(plain(value)) in (int, float):
        yield value


def _spelling(function: Any, caller: types.FrameType) -> str:
    if isinstance(function, (compat.OpOverload, compat.OpOverloadPacket)):
        return "aten"
    if not isinstance(function, types.MethodDescriptorType):
        return "function"
    # `a + b` and `a.add(b)` arrive as the same method.
    return "method" if "CALL" in dis.opname[caller.f_code.co_code[caller.f_lasti]] else "usual"


class NumberMode(TorchFunctionMode):
    """Hands out traced numbers for sizes and `item()`, and tells the tracer which come back."""

    def __init__(self, tracer: Tracer) -> None:
        super().__init__()
        self._tracer = tracer

    def __torch_function__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        tracer, kwargs = self._tracer, kwargs or {}
        name = getattr(func, "__name__", "")
        if name in _LEAVES_PYTORCH:
            tracer.note(_LEAVES_PYTORCH[name])
        given = _numbers_in((args, tuple(kwargs.values())))
        tracer.offered = [(plain(x), getattr(x, "origin", None)) for x in given]
        tracer.spelled = (name.partition(".")[0], _spelling(func, sys._getframe(1)))
        result = func(*args, **kwargs)
        offered, tracer.offered, tracer.spelled = tracer.offered, [], ("", "")
        if name == "item" and offered and (origin := offered[-1][1]):
            return traced(result, origin)
        asks = isinstance(result, torch.Size) or name in ("size", "stride", "numel")
        if not asks or not args or not isinstance(args[0], torch.Tensor):
            return result
        if not tracer.knows(args[0]):
            return result
        tensor, query = tracer.name_of(args[0]), "stride" if name == "stride" else "size"
        if isinstance(result, tuple):
            numbers = (traced(n, Origin(f"{query}({tensor}, {d})")) for d, n in enumerate(result))
            return type(result)(numbers)
        if name == "numel":
            return traced(result, Origin(f"numel({tensor})"))
        return traced(result, Origin(f"{query}({tensor}, {int([*args, *kwargs.values()][1])})"))


def _trace_arguments(call: Call) -> Json:
    """Makes the call's own ints and floats symbols, and returns their values."""
    symbols: Json = {}

    def symbol(name: str, value: Any) -> Any:
        if type(value) not in (int, float):
            return value
        name = f"arg_{re.sub(r'[^A-Za-z0-9_]', '', name)}"
        while name in symbols:
            name += "_"
        symbols[name] = repr(value)
        return traced(value, Origin(name))

    call.args = tuple(symbol(name, value) for name, value in call.arguments[: len(call.args)])
    call.kwargs = {name: symbol(name, value) for name, value in call.kwargs.items()}
    return symbols


def _watch_constructs(tracer: Tracer) -> None:
    def noting(owner: Any, name: str, construct: str) -> None:
        original = getattr(owner, name)

        def noted(*args: Any, **kwargs: Any) -> Any:
            tracer.note(construct)
            return original(*args, **kwargs)

        setattr(owner, name, noted)

    noting(torch.autograd, "grad", "autograd.grad inside the compiled function")
    noting(torch.autograd, "backward", "backward() inside the compiled function")
    noting(*compat.VMAP_ENTRY, "a torch.func transform")
    apply = vars(torch.autograd.Function)["apply"]

    def apply_noted(cls: type, *args: Any, **kwargs: Any) -> Any:
        tracer.note(f"the autograd function {cls.__name__}")
        return apply.__get__(None, cls)(*args, **kwargs)

    torch.autograd.Function.apply = classmethod(apply_noted)
    compat.replace_graph_break(lambda *_, **__: tracer.emit("boundary()"))


@contextlib.contextmanager
def _undoing_patches() -> Iterator[None]:
    places = [*compat.patched_for_tracing(), compat.VMAP_ENTRY, (torch.autograd.Function, "apply")]
    places += [(torch.autograd, "grad"), (torch.autograd, "backward")]
    if jit := sys.modules.get("triton.runtime.jit"):
        places.append((jit.JITFunction, "run"))
    originals = [(owner, name, vars(owner)[name]) for owner, name in places if name in vars(owner)]
    try:
        yield
    finally:
        for original in originals:
            setattr(*original)


class _ImpatientTracer(Tracer):  # type: ignore[no-untyped-call]
    """The rest of a call that has no trace is not worth its time."""

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        if self.obstacle:
            raise SystemExit
        return super().rewrite(op, args, kwargs)


@_undoing_patches()
def trace_call(call: Call, way: str, most_elements: int) -> Json:
    """`way` is symbolic, literal or decomposed; targets/script/trace.h says what each keeps."""
    tracer = _ImpatientTracer(call, most_elements)
    symbols: Json = {}
    outputs: list[Any] | None = None
    _watch_constructs(tracer)
    watch_launches(tracer)
    try:
        with contextlib.ExitStack() as stack:
            if way != "decomposed":
                # Autograd is where composite operators, such as `linear`, are taken apart.
                stack.enter_context(compat.below_autograd())
            if way == "symbolic":
                symbols = _trace_arguments(call)
                # Else the mode would see a function written in Python, and nothing inside it.
                compat.open_python_functions()
                stack.enter_context(NumberMode(tracer))
            attention = functools.partial(traced_attention, tracer)
            stack.enter_context(compat.replacing_flex_attention(attention))
            stack.enter_context(tracer)
            result = call.run()
        outputs = [value for _, value in call.contents(result, call.changes()).numbers]
    except (Exception, SystemExit) as error:  # noqa: BLE001
        if not tracer.raised:
            message = str(error).strip().partition("\n")[0]
            tracer.obstacle = tracer.obstacle or f"{type(error).__name__} in Python: {message}"
    names = tracer.last_results
    if outputs is not None:
        names = [tracer.output_name(value) for value in outputs]
    return {
        "inputs": [] if tracer.obstacle else tracer.inputs,
        "outputs": [],
        "predictions": [],
        "lines": tracer.lines,
        "results": names,
        "symbols": symbols,
        "notes": [f"{construct} ({place})" for construct, place in tracer.notes.items()],
        "obstacle": tracer.obstacle,
        "opaque": tracer.opaque,
        "on_gpu": tracer.on_gpu,
        "precision": precision.as_options(tracer.on_gpu),
    }
