"""Writes down the ATen operators of one eager call, on its real tensors, as lines of a case.

A number in a line is a blank, with its value and the expression that gave it; which of the two a
case gets depends on the other calls. targets/script/trace.h is the reader.
"""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

import torch

from .. import compat
from ..compat import identity, schema, tree_leaves, tree_map_only
from ..observe import Json, snapshot
from .call import Call
from .places import Places, users_line
from .reachable import is_plain, plain_tensors, reachable
from .traced_numbers import Origin, origin_of, plain
from .variants import Mode

aten = torch.ops.aten

_BLANK = "\x01"
_BRANCHES = (aten.is_nonzero.default, aten.equal.default, aten.allclose.default)
_PUBLIC_NAMES = {
    **compat.PUBLIC_OPERATORS,
    "lift_fresh": "clone",
    "detach_": "detach",
    **{f"__{name}__": f"bitwise_{name}" for name in ("and", "or", "xor")},
    **{f"__i{name}__": f"bitwise_{name}_" for name in ("and", "or", "xor")},
}
_MARKS = {
    "static": "static",
    "weak_dynamic": "dynamic",
    "dynamic": "dynamic",
    "unbacked": "unbacked",
    "strict_unbacked": "unbacked",
}


@contextlib.contextmanager
def untraced() -> Iterator[None]:
    with compat.without_dispatch_modes(), compat.without_torch_function():
        yield


def _dims(tensor: torch.Tensor) -> list[str]:
    dims = ["auto"] * tensor.dim()
    for mark, kind in _MARKS.items():
        for dim in compat.marked_dims(tensor, mark):
            dims[dim] = kind
    return dims if set(dims) - {"auto"} else []


def _results_if_it_ran(op: Any, args: Any, kwargs: Any) -> Any:
    """Zeros, laid out as a compiler that misses eager's error would have them."""
    return tree_map_only(
        torch.Tensor,
        lambda x: torch.empty_strided(x.shape, x.stride(), dtype=x.dtype).zero_(),
        compat.fake_results(op, args, kwargs),
    )


class Tracer(Mode):
    def __init__(self, call: Call, most_elements: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._slots = {identity(x): slot for slot, x in enumerate(call.inputs.values())}
        self._passed = {identity(x) for x in plain_tensors(reachable(call.arguments)).values()}
        self._places = Places(call.function, call.arguments)
        self._elements_left = most_elements
        self._grad = torch.is_grad_enabled()
        # It holds each tensor, so that no other takes its address.
        self._names: dict[int, tuple[str, torch.Tensor]] = {}
        self._needs_grad: set[str] = set()
        self._storages: dict[int, int] = {}
        self._numbers: list[Json] = []
        self._count = 0
        self._just_made: int | None = None
        self.inputs: list[Json] = []
        self.lines: list[Json] = []
        self.notes: dict[str, str] = {}
        self.obstacle = ""
        self.opaque = False
        self.on_gpu = False
        self.last_results: list[str] = []
        self.raised = False
        # Of the Python function that is running: the numbers that it got, its name and spelling.
        self.offered: list[tuple[Any, Origin | None]] = []
        self.spelled = ("", "")

    def note(self, construct: str) -> None:
        self.notes.setdefault(construct, users_line())

    def give_up(self, construct: str) -> str:
        self.obstacle = self.obstacle or f"{construct} ({users_line()})"
        return "None"

    def assume(self, condition: str) -> None:
        self.emit(f"check({condition})")

    def emit(self, text: str, results: int = 0) -> list[str]:
        names = [f"t{self._count + index}" for index in range(results)]
        self._count += results
        line = f"{', '.join(names)} = {text}" if names else text
        self.lines.append({"text": line, "numbers": self._numbers} | self._places.now())
        self._numbers = []
        return names

    def knows(self, tensor: torch.Tensor) -> bool:
        return identity(tensor) in self._names or identity(tensor) in self._slots

    def name(self, tensor: torch.Tensor, name: str) -> None:
        self._names[identity(tensor)] = (name, tensor)
        self.on_gpu |= tensor.is_cuda

    def name_of(self, tensor: torch.Tensor) -> str:
        """A tensor that no operator has made is an input."""
        if identity(tensor) in self._names:
            return self._names[identity(tensor)][0]
        if not is_plain(tensor) or compat.is_zero_tensor(tensor):
            return self.give_up(f"a {type(tensor).__name__} of {tensor.dtype}, {tensor.layout}")
        self._elements_left -= tensor.untyped_storage().nbytes() // tensor.element_size()
        if self._elements_left < 0:
            return self.give_up("inputs that are too large")
        role = "argument" if identity(tensor) in self._passed else "constant"
        role = "parameter" if isinstance(tensor, torch.nn.Parameter) else role
        name = f"{role[0].replace('a', 'x')}{len(self.inputs)}"
        with untraced():  # Reading a GPU's memory takes operators.
            seen = snapshot(tensor, self._storages, whole_storage=True)
        self.inputs.append(
            seen
            | {"name": name, "role": role, "slot": self._slots.get(identity(tensor), -1)}
            | {"conj": tensor.is_conj(), "neg": tensor.is_neg(), "dims": _dims(tensor)}
        )
        self.name(tensor, name)
        if tensor.requires_grad:
            self._needs_grad.add(name)
        return name

    def blank(self, value: Any, origin: Origin | None) -> str:
        self._numbers.append(
            {
                "value": repr(plain(value)),
                "expression": origin.text if origin else "",
                "from_data": bool(origin and origin.witness),
            }
        )
        return _BLANK

    def _origin_among_offered(self, value: Any) -> Origin | None:
        """The dispatcher strips numbers of their class, so they are known again by their value."""
        for index, (offered, origin) in enumerate(self.offered):
            if offered == value and type(offered) in (int, type(value)):
                del self.offered[index]
                if origin and type(offered) is not type(value):
                    return Origin(f"float({origin.text})", origin.witness)
                return origin
        return None

    def _text(self, value: Any, parameter: str, operands: dict[int, str]) -> str:
        if isinstance(value, torch.Tensor):
            return operands[identity(value)]
        if isinstance(value, (list, tuple)):
            return f"[{', '.join(self._text(item, parameter, operands) for item in value)}]"
        if value is None or isinstance(value, (bool, torch.dtype, torch.memory_format)):
            return str(value)
        if isinstance(value, (int, float)):
            is_axis = parameter.startswith("dim")
            return self.blank(value, None if is_axis else self._origin_among_offered(value))
        if isinstance(value, complex):
            return f"complex({value.real!r}, {value.imag!r})"
        if isinstance(value, (str, torch.device)):
            return json.dumps(str(value))
        if isinstance(value, torch.Generator):
            return "None"
        if value is torch.strided:
            return str(value)
        return self.give_up(f"an argument of type {type(value).__name__}")

    def _operands(self, args: Any, kwargs: Any) -> dict[int, str]:
        """A case has one grad mode for a whole call, so `no_grad` within it becomes `detach`."""
        tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        names = {identity(x): self.name_of(x) for x in tensors}
        if self._grad and not torch.is_grad_enabled():
            for key, name in names.items():
                if name in self._needs_grad:
                    names[key] = self.emit(f"detach({name})", 1)[0]
        return names

    def _call_text(self, op: Any, args: Any, kwargs: Any, operands: dict[int, str]) -> str:
        name, _, overload = op.__name__.partition(".")
        if name == "lift_fresh" and args[0].dim() == 0:
            value = self._text(args[0].item(), "", operands)
            return f"scalar_tensor({value}, dtype={args[0].dtype})"
        parameters = [parameter.name for parameter in schema(op).arguments]
        given = dict(zip(parameters, args, strict=False))
        # A case has one device for all its tensors.
        if (name, overload) == ("to", "device"):
            overload = "dtype"
            del given["device"]
        texts = [self._text(x, key, operands) for key, x in given.items()]
        usual = {"layout": torch.strided, "pin_memory": False}
        for key, value in kwargs.items():
            if key != "device" and (key not in usual or value != usual[key]):
                texts.append(f"{key}={self._text(value, key, operands)}")
        spelling = f" as {self.spelled[1]}" if self.spelled[0] == name else ""
        return f"aten.{_PUBLIC_NAMES.get(name, name)}.{overload}({', '.join(texts)}){spelling}"

    def _run_foreign(self, op: Any, args: Any, kwargs: Any) -> Any:
        if getattr(op, "namespace", "") in ("profiler", "prim"):
            return op(*args, **kwargs)
        if not isinstance(op, compat.OpOverload):
            self.give_up(f"the higher-order operator {op.__name__}")
            return op(*args, **kwargs)
        self.note(f"the custom operator {op}, of which a case holds only the inside")
        self.opaque = True
        on_gpu = any(getattr(x, "is_cuda", False) for x in tree_leaves((args, kwargs)))
        with self:
            return compat.run_kernel(op, on_gpu, args, kwargs)

    def rewrite(self, op: Any, args: Any, kwargs: Any) -> Any:
        if getattr(op, "namespace", "") != "aten":
            return self._run_foreign(op, args, kwargs)
        if op in _BRANCHES:
            self.note("Python control flow that depends on a tensor's values")
        if op in _BRANCHES or self.obstacle or op.__name__.startswith(compat.QUERY_PREFIXES):
            return op(*args, **kwargs)
        # A factory function detaches its result if anyone else, such as this tracer, holds that.
        made, self._just_made = self._just_made, None
        if op is aten.detach.default and identity(args[0]) == made:
            result = op(*args)
            self.name(result, self.name_of(args[0]))
            return result
        is_literal = op is aten.lift_fresh.default and args[0].dim() == 0
        operands = {} if is_literal else self._operands(args, kwargs)
        text = self._call_text(op, args, kwargs, operands)
        try:
            result = op(*args, **kwargs)
        except Exception as error:
            # The operators after it are part of what is compiled.
            self.raised = True
            try:
                result = args[0] if schema(op).is_mutable else _results_if_it_ran(op, args, kwargs)
            except Exception:  # noqa: BLE001
                self.last_results = self.emit(text, len(schema(op).returns))
                raise error from None
        # So that a kernel's write shows, even where freed memory held the same values.
        if "empty" in op.__name__ and not schema(op).is_mutable and result.is_cuda:
            result.untyped_storage().fill_(0x41)
        results = [] if not schema(op).returns else tree_leaves(result)
        if not operands and isinstance(result, torch.Tensor):
            self._just_made = identity(result)
        writes = schema(op).is_mutable and op is not aten.detach_.default
        if writes and all(torch.is_tensor(x) and identity(x) in operands for x in results):
            results = []
        self.last_results = self.emit(text, len(results))
        flows = "detach" not in op.__name__ and self._needs_grad.intersection(operands.values())
        if flows and writes and isinstance(args[0], torch.Tensor):
            self._needs_grad.add(operands[identity(args[0])])
        for name, value in zip(self.last_results, results, strict=True):
            if isinstance(value, torch.Tensor):
                self.name(value, name)
                self._needs_grad.update([name] if flows else [])
            else:
                self.offered.append((value, Origin(name, self)))
        return result

    def output_name(self, value: Any) -> str:
        if isinstance(value, torch.Tensor):
            return self.name_of(value)
        is_traced = plain(value) is not value
        return self.emit(self.blank(value, origin_of(value) if is_traced else None), 1)[0]
