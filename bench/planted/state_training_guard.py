"""Dynamo does not guard on whether a module is training."""

import importlib
from typing import Any

guards: Any = importlib.import_module("torch._dynamo.guards")
guard_flag = guards.GuardBuilder.BOOL_MATCH


def guard_other_flags(builder: Any, guard: Any) -> None:
    if not guard.name.endswith(".training"):
        guard_flag(builder, guard)


guards.GuardBuilder.BOOL_MATCH = guard_other_flags
