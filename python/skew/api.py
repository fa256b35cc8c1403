"""The functions that users call. Each imports PyTorch only once it is called."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .result import Mismatch, Result

Backend = str | Callable[..., Any]


def check(
    function: Callable[..., Any],
    /,
    *args: Any,
    kwargs: Mapping[str, Any] | None = None,
    backward: bool = True,
    backend: Backend = "inductor",
    **compile_options: Any,
) -> Result:
    """Compiles a function or a module, calls it once, and holds the call to eager PyTorch.

    Afterwards, tensors, Python state and random numbers are as that one call has left them.

    Args:
        function: Any callable. Of one that is compiled already, the original is taken.
        args: The call's positional arguments.
        kwargs: Its keyword arguments.
        backward: Whether to compare the gradients of results that require grad.
        backend: As for torch.compile.
        compile_options: All else goes to torch.compile, as `dynamic=True` would.
    """
    from .live.checker import check_once

    keywords = {"backend": backend, **compile_options}
    return check_once(function, args, dict(kwargs or {}), backward, keywords)


def assert_matches_eager(function: Callable[..., Any], /, *args: Any, **settings: Any) -> Any:
    """As `check`, and returns the compiled call's result.

    Raises:
        Mismatch: Unless everything was compared and agreed. Strides alone may differ.
    """
    __tracebackhide__ = True
    result = check(function, *args, **settings)
    if not result and (result.severity != "low" or result.unchecked):
        raise Mismatch(result) from result.error
    return result.value


@dataclass(frozen=True)
class Finding:
    """A finding's folder. docs/files.md tells what it holds."""

    folder: Path
    #: The content of its `finding.json`.
    facts: dict[str, Any] = field(repr=False)

    @property
    def title(self) -> str:
        return str(self.facts["title"])

    @property
    def reproducer(self) -> str:
        """The text of its `repro.py`."""
        return (self.folder / "repro.py").read_text(encoding="utf-8")


def reduce(
    function: Callable[..., Any],
    /,
    *args: Any,
    out: str | os.PathLike[str] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    backward: bool = True,
    backend: Backend = "inductor",
    prelude: str | os.PathLike[str] | None = None,
    seconds: float | None = None,
    **compile_options: Any,
) -> Finding:
    """Reduces a failing call to a finding's folder. It works on copies, in other processes.

    Args:
        out: The folder. By default, a new one in `skew-out`.
        prelude: A Python file to run before anything is compiled there.
        seconds: After these, the best result so far is kept.

    The others are those of `check`.

    Raises:
        ValueError: If the call does not fail there, or cannot be pickled.
    """
    from .live.bundle import Bundle

    bundle = Bundle(function, {"backend": backend, **compile_options})
    bundle.add_call(args, dict(kwargs or {}), backward)
    folder = bundle.reduce(Path(out) if out else None, Path(prelude) if prelude else None, seconds)
    return Finding(folder, bundle.facts_in(folder))
