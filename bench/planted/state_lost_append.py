"""What a compiled function does to a list from outside is lost."""

import importlib
from typing import Any

effects: Any = importlib.import_module("torch._dynamo.side_effects")
modified = effects.SideEffects._get_modified_vars


def all_but_old_lists(tracked: Any) -> list[Any]:
    return [x for x in modified(tracked) if not (type(x).__name__ == "ListVariable" and x.source)]


effects.SideEffects._get_modified_vars = all_but_old_lists
