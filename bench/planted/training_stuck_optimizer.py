"""What a compiled optimizer writes to its state is lost."""

import importlib
from typing import Any

pytorch: Any = importlib.import_module("torch")
real_compile = pytorch.compile


def compile_forgetfully(function: Any, **settings: Any) -> Any:
    compiled, owner = real_compile(function, **settings), getattr(function, "__self__", None)
    if not isinstance(owner, pytorch.optim.Optimizer):
        return compiled

    def step() -> None:
        compiled()
        for state in owner.state.values():
            for name in state.keys() - {"step"}:
                state[name].zero_()

    return step


pytorch.compile = compile_forgetfully
