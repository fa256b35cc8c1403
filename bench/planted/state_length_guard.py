"""Dynamo does not guard on a list's length."""

import importlib
from typing import Any

guards: Any = importlib.import_module("torch._dynamo.guards")
guard_length = guards.GuardBuilder.SEQUENCE_LENGTH


def guard_all_but_lists(builder: Any, guard: Any) -> None:
    if type(builder.get(guard)) is not list:
        guard_length(builder, guard)


guards.GuardBuilder.SEQUENCE_LENGTH = guard_all_but_lists
