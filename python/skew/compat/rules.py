"""The compiler's folders, and its lowerings, decompositions and patterns by name."""

import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType
from typing import Any

import torch

from . import COMPILER_PACKAGES

# Within PyTorch's own: Dynamo, AOTAutograd and Inductor.
COMPILER_FOLDERS = tuple(x.removeprefix("torch.") for x in COMPILER_PACKAGES)

Arguments = Mapping[str, Any]


def never_compile(code: CodeType) -> None:
    torch._dynamo.eval_frame.skip_code(code)


def _operator_name(op: Any) -> str:
    """All overloads are one rule. Empty for what is no operator."""
    if isinstance(op, torch._ops.HigherOrderOperator):
        return f"higher_order.{op.__name__}"
    return str(op.overloadpacket) if isinstance(op, torch._ops.OpOverload) else ""


def _pattern_name(entry: Any) -> str:
    handler = getattr(entry, "handler", None)
    return str(getattr(entry, "pattern_name", None) or getattr(handler, "__name__", ""))


def entry_points() -> dict[CodeType, tuple[str, Callable[[Arguments], str]]]:
    """The functions that apply a rule, each with its kind and a way to name it from the arguments.

    They also see what is no rule; `all_rules` tells.
    """
    from torch._inductor import graph, pattern_matcher
    from torch.fx.experimental import proxy_tensor

    return {
        graph.GraphLowering.call_function.__code__: (
            "lowerings",
            lambda given: _operator_name(given["target"]),
        ),
        proxy_tensor.maybe_handle_decomp.__code__: (
            "decompositions",
            lambda given: _operator_name(given["op"]),
        ),
    } | {
        entry.apply.__code__: ("patterns", lambda given: _pattern_name(given["self"]))
        for entry in pattern_matcher.PatternEntry.__subclasses__()
    }


def _patterns() -> Iterator[Any]:
    """Those that are registered by now. Each pass stands in a module, or in a table there."""
    from torch._inductor.pattern_matcher import PatternMatcherPass

    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("torch._inductor.fx_passes") else ():
            items = value.values() if type(value) is dict else value
            for item in items if type(value) in (dict, list) else [value]:
                if isinstance(item, PatternMatcherPass):
                    yield from (entry for row in item.patterns.values() for entry in row)


def all_rules() -> dict[str, list[str]]:
    from torch._inductor import decomposition, lowering

    names = {
        "lowerings": map(_operator_name, lowering.lowerings),
        "decompositions": map(_operator_name, decomposition.decompositions),
        "patterns": map(_pattern_name, _patterns()),
    }
    return {kind: sorted(set(found) - {""}) for kind, found in names.items()}
