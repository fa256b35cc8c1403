"""One thing that a script has compiled, exported or loaded, and whose calls are checked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..observe import Json

# The backends of the sites that go past torch.compile.
EXPORT, AOTI = "export", "aoti"


@dataclass(frozen=True)
class Site:
    number: int
    original: Any
    compiled: Callable[..., Any]
    keywords: Json
    backend: Any
    line: int
    source: str  # Where the original is defined.
    # Whether an error of the compiled side may be its way of turning this call down.
    may_decline: bool = False
    # The state that the script's own code changes while it is compiled, as a backend's does.
    set_in_compiling: set[str] = field(default_factory=set)
