"""torch.compile, and the way into every other adapter."""

import pkgutil
from typing import Any

import torch


def compile_program(program: Any, target: str, adapter: Any = None, **settings: Any) -> Any:
    """`target` is the adapter's or a backend's name, `module:callable`, or "none"."""
    config: Any = torch._dynamo.config
    config.capture_scalar_outputs = config.capture_dynamic_output_shape_ops = True
    config.recompile_limit = settings.pop("recompile_limit", config.recompile_limit)
    if adapter and target == adapter.__name__:
        return adapter(program, **settings)
    if target == "none":
        return program
    settings.pop("dynamic_dims", None)
    if target != "inductor":
        settings.pop("options", None)
    backend = pkgutil.resolve_name(target) if ":" in target else target
    compiled = torch.compile(program, backend=backend, **settings)
    if settings.get("options", {}).get("freezing"):  # Dynamo must know, and sees no option.
        return torch._inductor.config.patch(freezing=True)(compiled)
    return compiled
