"""Some steps of a call as a function of their own, with the values that they really got."""

import contextlib
import math
import re
import sys
import types
from typing import Any

import torch

from .. import compat
from .call import Call, autocast_now
from .places import PLACES
from .steps import Recorder, Step, Value, copy_of, record_steps, with_tensors


def _runs_alone(step: Step, operands: dict[Value, torch.Tensor]) -> bool:
    def fresh(value: Value) -> torch.Tensor:
        return operands[value].clone() if step.writes else operands[value]

    with contextlib.suppress(Exception), torch.set_grad_enabled(step.grad):
        with contextlib.ExitStack() as stack:
            for device, dtype in (part.split(":") for part in step.autocast.split()):
                stack.enter_context(torch.autocast(device, getattr(torch, dtype)))
            args, kwargs = with_tensors((step.args, step.kwargs), fresh)
            step.function(*args, **kwargs)
        return True
    return False


class _Writer:
    """Every name holds its step's number, so that the oracle's report tells which one differs."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._grad, self._autocast = torch.is_grad_enabled(), autocast_now()
        self._names: dict[Value, str] = {}
        self._unused: dict[str, None] = {}
        self._lines: list[str] = []
        # Dynamo imports a function's module by its name.
        module = sys.modules["__piece__"] = types.ModuleType("__piece__")
        self._globals = vars(module)
        self._globals |= {"torch": torch, PLACES: {}}
        self.inputs: dict[str, torch.Tensor] = {}

    def forget_values(self) -> None:
        self._names.clear()

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._globals)}"
        self._globals[name] = value
        return name

    def _text(self, value: Any) -> str:
        if isinstance(value, Value):
            return self._names[value]
        if isinstance(value, slice):
            return f"slice{self._text((value.start, value.stop, value.step))}"
        if isinstance(value, (list, tuple)):
            items = "".join(f"{self._text(item)}, " for item in value)
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if type(value) is float:
            return repr(value) if math.isfinite(value) else f"float('{value}')"
        is_literal = type(value) in (bool, int, str, type(None), type(...), torch.dtype)
        return repr(value) if is_literal else self._constant(value)

    def _expression(self, step: Step) -> str:
        texts = [self._text(x) for x in step.args]
        texts += [f"{key}={self._text(x)}" for key, x in step.kwargs.items()]
        if step.function.__name__ == "__get__":
            return f"{texts[0]}.{step.name}"
        if step.name == "__getitem__":
            return f"{texts[0]}[{texts[1]}]"
        if step.name == "__setitem__":
            return f"{texts[0]}; {texts[0]}[{texts[1]}] = {texts[2]}"
        if getattr(torch.Tensor, step.name, None) is step.function:
            return f"{texts[0]}.{step.name}({', '.join(texts[1:])})"
        return f"{self._constant(step.function)}({', '.join(texts)})"

    def _context(self, step: Step) -> str:
        contexts = [f"torch.set_grad_enabled({step.grad})"] if step.grad != self._grad else []
        dtypes = dict(part.split(":") for part in step.autocast.split())
        if step.autocast != self._autocast:
            for device in sorted({*re.findall(r"(\w+):", self._autocast), *dtypes}):
                setting = f"torch.{dtypes[device]}" if device in dtypes else "enabled=False"
                contexts.append(f"torch.autocast('{device}', {setting})")
        return f"with {', '.join(contexts)}: " if contexts else ""

    def add(self, index: int) -> None:
        step = self._recorder.steps[index]
        statements = []
        for position, value in enumerate(step.operands):
            if value in self._names:
                self._unused.pop(self._names[value], None)
                continue
            name = self._names[value] = f"step{index}x{position}"
            real = self._recorder.operands[value]
            shares = isinstance(real, torch.nn.Parameter) and not step.writes
            self.inputs[name] = copy_of(real, shares)
            if step.writes and position == 0 and real.requires_grad:
                statements.append(f"{name} = {name}.clone()")
        result = f"step{index}"
        statements.append(f"{result} = {self._expression(step)}")
        for position, made in enumerate(step.results):
            if made is not None:
                name = self._names[made] = result if step.is_single else f"{result}y{position}"
                self._unused[name] = None
                if not step.is_single:
                    statements.append(f"{name} = leaves({result})[{position}]")
        self._lines.append(self._context(step) + "; ".join(statements))
        self._globals[PLACES][len(self._lines) + 1] = step.place

    def function(self) -> Any:
        results = ", ".join(f"{name!r}: {name}" for name in self._unused)
        lines = [f"def piece({', '.join(self.inputs)}):", *self._lines, f"return {{{results}}}"]
        self._globals["leaves"] = compat.tree_leaves
        exec(compile("\n    ".join(lines), "<piece>", "exec"), self._globals)
        return self._globals["piece"]


def make_piece(call: Call, steps: list[int], apart: bool) -> tuple[Any, tuple[torch.Tensor, ...]]:
    """A function and its arguments. Steps that are `apart` do not get each other's results."""
    recorder = record_steps(call, steps)
    writer = _Writer(recorder)
    for index in steps:
        if index < len(recorder.steps) and _runs_alone(recorder.steps[index], recorder.operands):
            writer.add(index)
        if apart:
            writer.forget_values()
    return writer.function(), tuple(writer.inputs.values())
