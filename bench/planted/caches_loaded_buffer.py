"""A loaded program's weights and buffers are rounded to float16."""

import importlib
from typing import Any

package: Any = importlib.import_module("torch.export.pt2_archive._package")
load = package._load_state_dict


def load_coarsely(*arguments: Any) -> Any:
    state = load(*arguments)
    for x in state.values():
        if x.is_floating_point():
            x.data = x.data.half().to(x.dtype)
    return state


package._load_state_dict = load_coarsely
