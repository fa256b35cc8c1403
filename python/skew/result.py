"""What the oracle has made of one compiled call."""

import textwrap
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Result:
    """It is true only for a `pass`."""

    #: "pass", a kind of finding such as "value", or "inconclusive", "refused" or "reference-crash".
    verdict: str
    #: What was not compared, each as "what: why". A `pass` has none.
    unchecked: list[str] = field(default_factory=list)
    #: "low", "medium" or "high" for a finding, and otherwise empty.
    severity: str = ""
    #: For a finding: what differs, eager beside compiled.
    detail: str = ""
    notes: list[str] = field(default_factory=list)
    #: The `file:line` on which the function is defined.
    source: str = ""
    #: What the compiled call returned, or else raised.
    value: Any = field(default=None, compare=False)
    error: BaseException | None = field(default=None, compare=False)

    @property
    def explanation(self) -> str:
        lines = [self.detail] if self.detail else []
        lines += [f"unchecked: {part}" for part in self.unchecked]
        lines += [f"note: {note}" for note in self.notes]
        place = f" in the function at {self.source}" if self.source else ""
        return "\n".join([self.verdict + place, *(textwrap.indent(x, "  ") for x in lines)])

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __repr__(self) -> str:
        return self.explanation


class Mismatch(AssertionError):
    """Compiled code was not shown to do as eager does."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.explanation)
        self.result = result
