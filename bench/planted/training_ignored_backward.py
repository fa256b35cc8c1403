"""An autograd.Function is differentiated through its forward."""

import importlib
from typing import Any

functions: Any = importlib.import_module("torch._functorch.autograd_function")


def forward_alone(_: Any, forward: Any, backward: Any, *arguments: Any, **settings: Any) -> Any:
    return functions.torch.fx.Interpreter(forward).run(*arguments)[0]


functions.AutogradFunctionApply.__call__ = forward_alone
