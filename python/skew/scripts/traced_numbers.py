"""Python numbers that remember how they were computed, in the expressions of a case file."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

_LONGEST_EXPRESSION = 160
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class Witness(Protocol):
    """Hears what becomes of numbers that came out of tensors."""

    def assume(self, condition: str) -> None: ...
    def note(self, construct: str) -> None: ...


@dataclass(frozen=True)
class Origin:
    text: str
    witness: Witness | None = None  # Set if the number depends on a tensor's values.


class TracedInt(int):
    origin: Origin


class TracedFloat(float):
    origin: Origin


def traced(value: Any, origin: Origin) -> Any:
    """Anything but an int or a float is returned as it is."""
    if type(value) not in (int, float) or len(origin.text) > _LONGEST_EXPRESSION:
        return value
    number = TracedInt(value) if isinstance(value, int) else TracedFloat(value)
    number.origin = origin
    return number


def plain(value: Any) -> Any:
    if isinstance(value, TracedInt):
        return int.__add__(value, 0)
    return float.__mul__(value, 1.0) if isinstance(value, TracedFloat) else value


def origin_of(value: Any) -> Origin:
    return getattr(value, "origin", None) or Origin(repr(plain(value)))


def _method(name: str, reflected: bool) -> Callable[[Any, Any], Any]:
    def apply(self: Any, other: Any) -> Any:
        if type(plain(other)) not in (bool, int, float):
            return getattr(plain(self), f"__{'r' * reflected}{name}__")(other)
        left, right = (other, self) if reflected else (self, other)
        value = getattr(operator, name)(plain(left), plain(right))
        first, second = origin_of(left), origin_of(right)
        witness = first.witness or second.witness
        if name in _ARITHMETIC:
            return traced(
                value, Origin(f"({first.text} {_ARITHMETIC[name]} {second.text})", witness)
            )
        if witness and name in _COMPARISONS:
            condition = f"{first.text} {_COMPARISONS[name]} {second.text}"
            witness.assume(condition if value else f"not {condition}")
        elif witness:
            witness.note("a power of a number from item(), which a case cannot express")
        return value

    return apply


def _negated(self: Any) -> Any:
    return traced(-plain(self), Origin(f"(-{self.origin.text})", self.origin.witness))


for _kind in (TracedInt, TracedFloat):
    for _name in (*_ARITHMETIC, "pow", *_COMPARISONS):
        setattr(_kind, f"__{_name}__", _method(_name, reflected=False))
        if _name not in _COMPARISONS:
            setattr(_kind, f"__r{_name}__", _method(_name, reflected=True))
    setattr(_kind, "__neg__", _negated)  # noqa: B010
